package dev.perk.tools.demo;

import dev.perk.tools.demo.Article.Ref;
import dev.perk.tools.demo.Article.Section;
import dev.perk.tools.demo.Ferries.Island;
import java.util.ArrayList;
import java.util.List;

/** The wildlife site. Its shore code is also on the ferry company's, as a copy to be found. */
final class ShoreGuide {
  private record Species(String name, String looks, String habits) {
    Ref ref() {
      return new Ref(Site.SHORE, "/species/" + Prose.slug(name), name);
    }
  }

  static final Ref CODE = new Ref(Site.SHORE, "/code", "The shore code");
  static final Ref COPY_OF_CODE = new Ref(Site.FERRIES, "/visitors/shore-code", CODE.title());

  private static final List<Species> SPECIES =
      Prose.read("wildlife.txt", f -> new Species(f[0], f[1], f[2]));

  private ShoreGuide() {}

  static List<Article> pages() {
    List<Article> pages = new ArrayList<>(List.of(code(CODE), code(COPY_OF_CODE)));
    pages.add(
        Article.of(
            new Ref(Site.SHORE, "/", "Life between the tides"),
            "The birds, beasts and plants that you are most likely to meet on the islands.",
            Section.listing("Species", SPECIES.stream().map(Species::ref).toList()),
            Section.of("Before you go", "A few habits keep you and the wildlife safe.", CODE)));
    for (int i = 0; i < SPECIES.size(); i++) {
      Species species = SPECIES.get(i);
      Island island = Ferries.ISLANDS.get(1 + i % (Ferries.ISLANDS.size() - 1));
      pages.add(
          Article.of(
              species.ref(),
              species.looks(),
              Section.of("How it lives", species.habits()),
              Section.of(
                  "Where to look",
                  "Try " + island.name() + ", an hour or two either side of low water.",
                  Ferries.route(Ferries.ISLANDS.get(0), island),
                  CODE)));
    }
    return pages;
  }

  /** Some species, for another site to link to. */
  static Ref pick(long number) {
    return SPECIES.get((int) (number % SPECIES.size())).ref();
  }

  private static Article code(Ref at) {
    return Article.of(
        at,
        "Leave the shore as the tide left it.",
        Section.of(
            "For your sake",
            "Learn the time of high water before you set out, and start back while the way is"
                + " still dry. Green rock is slippery rock. Never turn your back on a swell."),
        Section.of(
            "For theirs",
            "Put every stone back the way up that you found it. If a bird calls at you or a seal"
                + " lifts its head, you are too close. Take your litter home, and some of the"
                + " sea's."));
  }
}
