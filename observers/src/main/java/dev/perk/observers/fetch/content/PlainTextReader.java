package dev.perk.observers.fetch.content;

/** Reads plain text. Its first line with words in it serves as the title. */
final class PlainTextReader {
  private static final int MAX_TITLE = 120;

  private PlainTextReader() {}

  static Reading read(Source source) {
    // Twice the limit leaves room for the white space that is dropped.
    int limit = 2 * source.limits().textBytes();
    String raw =
        Charsets.decode(source.body(), limit, Charsets.ofText(source.headers(), source.body()));
    Lines lines = new Lines(raw.length() + 1);
    lines.append(raw, true);
    if (source.body().length > limit) {
      source.notes().add("Only the first " + Limits.describe(limit) + " of the file were read.");
    }
    String text = lines.toString();
    Draft draft = new Draft(source);
    draft.title = firstLine(text);
    return draft.finish(text, text, "");
  }

  static String firstLine(String text) {
    return text.lines()
        .filter(line -> !line.startsWith(".. ") && line.chars().anyMatch(Character::isLetter))
        .findFirst()
        .map(line -> Lines.oneLine(line.replaceFirst("^#+ ", ""), MAX_TITLE))
        .orElse("");
  }
}
