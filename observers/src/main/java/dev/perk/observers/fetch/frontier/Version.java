package dev.perk.observers.fetch.frontier;

import dev.perk.percolator.FieldReader;
import dev.perk.percolator.FieldWriter;

/**
 * Enough of an answer to tell whether the next one differs. What is missing is empty or zero.
 *
 * @param title a hash of the title of the last real page at the URL
 */
public record Version(String etag, String lastModified, int digest, int title) {
  public static final Version NONE = new Version("", "", 0, 0);

  public Version withoutValidators() {
    return new Version("", "", digest, title);
  }

  void write(FieldWriter out) {
    out.text(etag).text(lastModified).number(digest).number(title);
  }

  static Version read(FieldReader in) {
    return new Version(in.text(), in.text(), in.intNumber(), in.intNumber());
  }
}
