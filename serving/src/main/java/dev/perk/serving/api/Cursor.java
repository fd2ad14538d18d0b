package dev.perk.serving.api;

import dev.perk.serving.web.HttpError;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A place in every shard's log, as the text {@code 1.GENERATION.POSITION.POSITION...}. */
record Cursor(String generation, List<Long> positions) {
  private static final Pattern FORMAT_1 =
      Pattern.compile("1\\.\\p{XDigit}{1,8}(?:\\.\\d{1,18}){1,1024}+");

  static Cursor at(String feedGeneration, List<Long> positions) {
    return new Cursor(Integer.toHexString(feedGeneration.hashCode()), List.copyOf(positions));
  }

  static Cursor parse(String text) {
    if (!FORMAT_1.matcher(text).matches()) {
      throw HttpError.badRequest(
          "This is not a cursor. Pass the one from the last answer, \"now\", or none.");
    }
    String[] parts = text.split("\\.", -1);
    return new Cursor(parts[1], Arrays.stream(parts).skip(2).map(Long::valueOf).toList());
  }

  String encode() {
    return positions.stream()
        .map(String::valueOf)
        .collect(Collectors.joining(".", "1." + generation + ".", ""));
  }
}
