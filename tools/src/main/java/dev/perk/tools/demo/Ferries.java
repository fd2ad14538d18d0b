package dev.perk.tools.demo;

import dev.perk.tools.demo.Article.Ref;
import dev.perk.tools.demo.Article.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The ferry company's site: a page for each island, and one for each crossing. */
final class Ferries {
  record Island(String name, String about, String landing) {
    Ref ref() {
      return new Ref(Site.FERRIES, "/islands/" + Prose.slug(name), name);
    }
  }

  static final List<Island> ISLANDS = Prose.read("islands.txt", f -> new Island(f[0], f[1], f[2]));

  /** An address that the Gazette still links to, and that redirects to the home page. */
  static final Ref OLD_TIMETABLE = new Ref(Site.FERRIES, "/timetable", "Ferry timetable");

  private Ferries() {}

  static List<Article> pages() {
    List<Article> pages = new ArrayList<>();
    pages.add(
        Article.of(
            new Ref(Site.FERRIES, "/", "Ferry times for ten islands"),
            "Every island has a boat to every other, each day that the weather allows.",
            Section.listing("Where are you starting?", ISLANDS.stream().map(Island::ref).toList()),
            Section.of(
                "Tickets",
                "Pay on board. Bicycles and dogs travel free; sheep must be booked a day ahead.")));
    for (Island from : ISLANDS) {
      List<Article> crossings =
          ISLANDS.stream().filter(to -> !to.equals(from)).map(to -> crossing(from, to)).toList();
      pages.addAll(crossings);
      pages.add(
          Article.of(
              from.ref(),
              from.about(),
              Section.of("The landing", from.landing()),
              Section.listing("Sailings", crossings.stream().map(Article::ref).toList())));
    }
    return pages;
  }

  private static Article crossing(Island from, Island to) {
    int start = ISLANDS.indexOf(from);
    int end = ISLANDS.indexOf(to);
    int minutes = 15 + 10 * Math.abs(start - end);
    String times =
        String.format(
            Locale.ROOT,
            "Boats leave at %1$d:%2$02d, %3$d:%2$02d and %4$d:%2$02d, and take %5$d minutes.",
            6 + end % 3,
            5 * start,
            11 + end % 4,
            16 + end % 5,
            minutes);
    return Article.of(
        route(from, to),
        times,
        Section.of("Arriving", to.landing() + " " + to.about(), to.ref(), route(to, from)),
        Section.of("From the deck", "Keep an eye out for:", ShoreGuide.pick(start + end)));
  }

  static Ref route(Island from, Island to) {
    return new Ref(
        Site.FERRIES,
        "/routes/" + Prose.slug(from.name() + " to " + to.name()),
        "Ferry from " + from.name() + " to " + to.name());
  }
}
