package dev.perk.tools.demo;

import java.util.List;

/** The sites, each on a port of its own. */
enum Site {
  GAZETTE("Saltmere Gazette", "News", 355),
  FERRIES("Island Ferries", "Ferries", 212),
  GALLEY("The Galley", "Recipes", 28),
  SHORE("Shore Guide", "Wildlife", 158);

  static final List<Site> ALL = List.of(values());

  final String title;
  final String subject;
  final int hue;

  Site(String title, String subject, int hue) {
    this.title = title;
    this.subject = subject;
    this.hue = hue;
  }
}
