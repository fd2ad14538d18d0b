package dev.perk.tools.demo;

import java.util.List;

/** A page before it is put into HTML. */
record Article(Ref ref, String lead, List<Section> sections) {
  /** Where a page is, and its title. */
  record Ref(Site site, String path, String title) {}

  record Section(String heading, String text, List<Ref> links) {
    static Section of(String heading, String text, Ref... links) {
      return new Section(heading, text, List.of(links));
    }

    static Section listing(String heading, List<Ref> links) {
      return new Section(heading, "", links);
    }
  }

  static Article of(Ref ref, String lead, Section... sections) {
    return new Article(ref, lead, List.of(sections));
  }
}
