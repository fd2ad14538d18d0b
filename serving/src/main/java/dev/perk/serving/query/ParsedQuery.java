package dev.perk.serving.query;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A query, understood.
 *
 * @param required a page must meet all of these; if there are none, nothing matches
 * @param excluded and none of these
 * @param words the words that are scored, in the order typed
 * @param pairs terms for neighbouring words that were typed as one name
 * @param symbols terms such as {@code c++}; a page without them goes to the back
 */
public record ParsedQuery(
    List<Condition> required,
    List<Condition> excluded,
    List<Typed> words,
    List<String> pairs,
    List<String> symbols) {

  /**
   * A scored word, and where it stands in the query's text.
   *
   * @param filler whether it is a word like "the", which a page need not have
   */
  public record Typed(String stem, String folded, int start, int end, boolean filler) {}

  /** Reads any text at all: what is not an operator is words. */
  public static ParsedQuery parse(String text) {
    return new QueryParser(text).parse();
  }

  /** As {@link #parse(String)}, narrowed by operators that the text cannot undo. */
  public static ParsedQuery parse(String text, String filters) {
    ParsedQuery query = parse(text);
    if (filters.isEmpty()) {
      return query;
    }
    List<Condition> required = new ArrayList<>(query.required);
    required.addAll(parse(filters).required);
    return new ParsedQuery(required, query.excluded, query.words, query.pairs, query.symbols);
  }

  /** Whether a page may match without one of the words. */
  public boolean isLenient() {
    return required.stream().anyMatch(Condition.Most.class::isInstance);
  }

  /** Every distinct term that is scored. */
  public List<String> terms() {
    Set<String> terms = new LinkedHashSet<>();
    words.forEach(word -> terms.add(word.stem()));
    terms.addAll(pairs);
    terms.addAll(symbols);
    return List.copyOf(terms);
  }

  /** The term under which a title, heading or anchor that says just this is indexed. */
  public String label() {
    return String.join(" ", words.stream().map(Typed::stem).toList());
  }
}
