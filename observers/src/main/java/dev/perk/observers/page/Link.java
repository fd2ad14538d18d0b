package dev.perk.observers.page;

import dev.perk.percolator.FieldReader;
import dev.perk.percolator.FieldWriter;
import java.util.List;

/**
 * All the followed links from one page to one other URL.
 *
 * @param texts their distinct, non-empty anchor texts, in the page's order, each on one line
 */
public record Link(Url target, List<String> texts) {
  public void write(FieldWriter out) {
    out.text(target.key()).list(texts, (text, item) -> item.text(text));
  }

  public static Link read(FieldReader in) {
    return new Link(Url.fromKey(in.text()), in.list(FieldReader::text));
  }
}
