package dev.perk.observers.links;

import dev.perk.percolator.Codec;
import dev.perk.percolator.FieldReader;
import java.util.List;

/** How one page links to another: by a redirect, or with these texts. */
public record Inlink(boolean redirect, List<String> texts) {
  static final Codec<Inlink> CODEC =
      Codec.fields(
          (link, out) -> out.flag(link.redirect).list(link.texts, (text, item) -> item.text(text)),
          in -> new Inlink(in.flag(), in.list(FieldReader::text)));
}
