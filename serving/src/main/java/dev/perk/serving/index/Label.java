package dev.perk.serving.index;

import org.apache.lucene.util.BytesRef;

/** The short texts that name a page. Each is also indexed whole, as one term. */
enum Label {
  TITLE('t'),
  /** A piece of the title between separators, such as the part before the site's name. */
  TITLE_PART('p'),
  HEADING('h'),
  /** The end of a name that a heading defines: "join" and "path.join" in "os.path.join(a, b)". */
  DEFINED_NAME('d'),
  ANCHOR('a'),
  FILE_NAME('f');

  static final int LONGEST = 200;

  private final char prefix;

  Label(char prefix) {
    this.prefix = prefix;
  }

  BytesRef term(String label) {
    return new BytesRef(prefix + label);
  }
}
