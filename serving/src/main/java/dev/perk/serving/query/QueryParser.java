package dev.perk.serving.query;

import dev.perk.serving.analysis.Word;
import dev.perk.serving.analysis.Words;
import dev.perk.serving.query.Condition.All;
import dev.perk.serving.query.Condition.Any;
import dev.perk.serving.query.Condition.Phrase;
import dev.perk.serving.query.ParsedQuery.Typed;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Parses one query. */
final class QueryParser {
  /** Later words are ignored, which bounds the work of a query. */
  private static final int MOST_WORDS = 48;

  /** People who describe a page at length seldom guess all of its words. */
  private static final int WORDS_PER_SPARE = 4;

  /** The words that turn a topic into a question. */
  private static final Set<String> FILLERS =
      Set.of(
          "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "does", "for", "from",
          "how", "i", "in", "into", "is", "it", "me", "my", "of", "on", "or", "s", "should", "that",
          "the", "this", "to", "was", "what", "when", "where", "which", "who", "why", "with", "you",
          "your");

  private final List<Piece> pieces;
  private final List<Condition> required = new ArrayList<>();
  private final Set<Condition> plain = new LinkedHashSet<>();
  private final List<Condition> fillers = new ArrayList<>();
  private final List<Condition> sites = new ArrayList<>();
  private final List<Condition> excluded = new ArrayList<>();
  private final List<Typed> scored = new ArrayList<>();
  private final List<String> pairs = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private int wordsLeft = MOST_WORDS;

  QueryParser(String text) {
    List<Piece> typed = Piece.split(text);
    // With nothing to exclude from, "-f" can only mean the option.
    pieces =
        typed.stream().allMatch(Piece::negated)
            ? typed.stream().map(Piece::withLiteralMinus).toList()
            : typed;
  }

  ParsedQuery parse() {
    int next = 0;
    while (next < pieces.size()) {
      int first = next++;
      while (joinsAlternatives(next)) {
        next += 2;
      }
      if (next - first == 1) {
        add(pieces.get(first));
      } else {
        addAlternatives(first, next);
      }
    }
    int spare = plain.size() / WORDS_PER_SPARE;
    if (spare == 0) {
      required.addAll(plain);
    } else {
      required.add(new Condition.Most(List.copyOf(plain), spare));
    }
    if (scored.stream().allMatch(Typed::filler)) {
      required.addAll(fillers);
    }
    if (!sites.isEmpty()) {
      required.add(new Any(sites));
    }
    return new ParsedQuery(required, excluded, scored, pairs, symbols);
  }

  private boolean joinsAlternatives(int at) {
    return at + 1 < pieces.size()
        && pieces.get(at).isOr()
        && !pieces.get(at - 1).negated()
        && !pieces.get(at + 1).negated();
  }

  private void addAlternatives(int from, int to) {
    List<Condition> alternatives = new ArrayList<>();
    for (int at = from; at < to; at += 2) {
      condition(pieces.get(at), false).ifPresent(alternatives::add);
    }
    if (!alternatives.isEmpty()) {
      required.add(new Any(alternatives));
    }
  }

  private void add(Piece piece) {
    condition(piece, piece.isPlain())
        .ifPresent(
            condition -> {
              if (piece.negated()) {
                excluded.add(condition);
              } else if (piece.isPlain()) {
                plain.add(condition);
              } else {
                (condition instanceof Condition.Site ? sites : required).add(condition);
              }
            });
  }

  private Optional<Condition> condition(Piece piece, boolean mayBeFiller) {
    if (wordsLeft <= 0) {
      return Optional.empty();
    }
    boolean inTitle = piece.operator().equals("intitle");
    if (!inTitle && !piece.operator().isEmpty()) {
      wordsLeft--;
      return Filters.read(piece.operator(), piece.text())
          .or(() -> condition(piece.withLiteralOperator(), false));
    }
    Words words = Words.of(piece.text());
    if (words.size() > wordsLeft) {
      words = Words.of(piece.text().substring(0, words.end(wordsLeft - 1)));
    }
    wordsLeft -= words.size();
    if (words.size() == 0) {
      return Optional.empty();
    }
    if (piece.negated()) {
      return Optional.of(phrase(words, inTitle));
    }
    boolean onlyFillers = score(piece, words, mayBeFiller);
    Condition condition = piece.quoted() ? phrase(words, inTitle) : eachWord(words, inTitle);
    if (onlyFillers) {
      fillers.add(condition);
      return Optional.empty();
    }
    return Optional.of(condition);
  }

  private boolean score(Piece piece, Words words, boolean mayBeFiller) {
    boolean filler =
        mayBeFiller
            && IntStream.range(0, words.size())
                .allMatch(i -> FILLERS.contains(words.get(i).folded()) && words.symbol(i) == null);
    for (int i = 0; i < words.size(); i++) {
      Word word = words.get(i);
      int start = piece.start() + words.start(i);
      scored.add(
          new Typed(word.stem(), word.folded(), start, piece.start() + words.end(i), filler));
      Optional.ofNullable(words.pair(i)).ifPresent(pairs::add);
      Optional.ofNullable(words.symbol(i)).ifPresent(symbols::add);
    }
    return filler;
  }

  private static Condition phrase(Words words, boolean inTitle) {
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String symbol = words.symbol(i);
      terms.add(symbol == null ? words.get(i).stem() : symbol);
    }
    return new Phrase(terms, inTitle);
  }

  /**
   * In a script without spaces nobody knows where the words end, so a character must stand beside
   * at least one of the neighbours that it has in the query.
   */
  private static Condition eachWord(Words words, boolean inTitle) {
    List<Condition> all = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      List<Condition> neighbours = new ArrayList<>();
      for (int left = Math.max(0, i - 1); left <= i; left++) {
        String pair = words.pair(left);
        if (pair != null && words.end(left) == words.start(left + 1)) {
          neighbours.add(new Phrase(List.of(pair), inTitle));
        }
      }
      all.add(
          neighbours.isEmpty()
              ? new Phrase(List.of(words.get(i).stem()), inTitle)
              : new Any(neighbours));
    }
    return all.size() == 1 ? all.get(0) : new All(all);
  }
}
