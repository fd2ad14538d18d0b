package dev.perk.tools.demo;

import dev.perk.tools.demo.Article.Ref;
import dev.perk.tools.demo.Article.Section;
import dev.perk.tools.demo.DemoWeb.Change.Kind;
import dev.perk.tools.demo.Ferries.Island;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The newspaper, as it stands after so many changes. They come in rounds of three: a story is
 * published, a recent one is edited, and the oldest is deleted.
 */
record Gazette(long changes) {
  /** What the latest change did to which story, and the word that came or went with it. */
  record Event(Kind kind, Ref story, String word) {}

  private record Plot(String headline, String lead, String detail, String update) {}

  // Eleven plots on ten islands give 110 headlines, so no two stories on the site share one.
  private static final List<Plot> PLOTS =
      Prose.read("stories.txt", f -> new Plot(f[0], f[1], f[2], f[3]));
  private static final int STORIES = 60;
  private static final int FIRST_EDITED = STORIES - 3;
  private static final int ON_FRONT_PAGE = 10;
  private static final String CONSONANTS = "bdfgklmnprstvz";
  private static final String VOWELS = "aeiou";
  private static final Ref ARCHIVE = new Ref(Site.GAZETTE, "/archive", "All recent stories");

  Gazette next() {
    return new Gazette(changes + 1);
  }

  Event latest() {
    long round = (changes - 1) / 3;
    return switch ((int) ((changes - 1) % 3)) {
      case 0 -> new Event(Kind.PUBLISHED, ref(STORIES + round), word(STORIES + round, false));
      case 1 -> new Event(Kind.EDITED, ref(FIRST_EDITED + round), word(FIRST_EDITED + round, true));
      default -> new Event(Kind.DELETED, ref(round), word(round, false));
    };
  }

  /** The newest first. */
  List<Ref> headlines() {
    return numbers().mapToObj(Gazette::ref).toList();
  }

  List<Article> pages() {
    List<Article> pages = new ArrayList<>();
    pages.add(
        Article.of(
            new Ref(Site.GAZETTE, "/", "News from the islands"),
            "Weather, boats and everything that depends on them, updated all day.",
            Section.listing("Latest", headlines().subList(0, ON_FRONT_PAGE)),
            Section.listing(
                "Useful", List.of(ARCHIVE, Ferries.OLD_TIMETABLE, ShoreGuide.COPY_OF_CODE))));
    pages.add(
        Article.of(
            ARCHIVE,
            "The oldest story is taken down when a new one appears.",
            Section.listing("Newest first", headlines())));
    numbers().mapToObj(this::story).forEach(pages::add);
    return pages;
  }

  private LongStream numbers() {
    long newest = STORIES - 1 + (changes + 2) / 3;
    return LongStream.iterate(newest, number -> number >= changes / 3, number -> number - 1);
  }

  private Article story(long number) {
    Plot plot = plot(number);
    List<Section> sections = new ArrayList<>();
    if (number >= FIRST_EDITED && number < FIRST_EDITED + (changes + 1) / 3) {
      sections.add(Section.of("Update", plot.update() + filedAs(word(number, true))));
    }
    sections.add(Section.of("The story", plot.detail() + filedAs(word(number, false))));
    sections.add(
        Section.listing(
            "Elsewhere",
            List.of(island(number).ref(), ShoreGuide.pick(number), Galley.pick(number), ARCHIVE)));
    return new Article(ref(number), plot.lead(), sections);
  }

  private static String filedAs(String word) {
    return " Filed under the code word " + word + ".";
  }

  private static Ref ref(long number) {
    String headline = plot(number).headline().formatted(island(number).name());
    return new Ref(Site.GAZETTE, "/news/" + (number + 1) + "-" + Prose.slug(headline), headline);
  }

  private static Plot plot(long number) {
    return PLOTS.get((int) (number % PLOTS.size()));
  }

  private static Island island(long number) {
    return Ferries.ISLANDS.get((int) (number % Ferries.ISLANDS.size()));
  }

  /** Four syllables, of which there are 24 million, and a last letter that no stemmer removes. */
  private static String word(long story, boolean ofUpdate) {
    // The factor is prime to the number of words, so it shuffles them and repeats none.
    long rest = (2 * story + (ofUpdate ? 2 : 1)) * 9_171_173;
    StringBuilder word = new StringBuilder();
    for (int syllable = 0; syllable < 4; syllable++) {
      word.append(CONSONANTS.charAt((int) (rest % CONSONANTS.length())));
      rest /= CONSONANTS.length();
      word.append(VOWELS.charAt((int) (rest % VOWELS.length())));
      rest /= VOWELS.length();
    }
    return word.append('k').toString();
  }
}
