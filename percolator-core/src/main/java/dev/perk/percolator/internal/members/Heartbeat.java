package dev.perk.percolator.internal.members;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

/**
 * What a process says about itself in its znode.
 *
 * @param oldestOpen the oldest snapshot that garbage collection must spare
 * @param listedUpTo a transaction that started by then, and is not in {@code open}, is over
 */
record Heartbeat(List<String> observers, long oldestOpen, long listedUpTo, List<Long> open) {

  boolean mayBeRunning(long transaction) {
    return transaction > listedUpTo || open.contains(transaction);
  }

  byte[] encode() {
    return String.join(
            "\n",
            String.join(" ", observers),
            Long.toString(oldestOpen),
            Long.toString(listedUpTo),
            open.stream().map(String::valueOf).collect(joining(" ")))
        .getBytes(UTF_8);
  }

  static Heartbeat decode(byte[] bytes) {
    String[] lines = new String(bytes, UTF_8).split("\n", -1);
    return new Heartbeat(
        words(lines[0]),
        Long.parseLong(lines[1]),
        Long.parseLong(lines[2]),
        words(lines[3]).stream().map(Long::valueOf).toList());
  }

  private static List<String> words(String line) {
    return line.isEmpty() ? List.of() : Arrays.asList(line.split(" "));
  }
}
