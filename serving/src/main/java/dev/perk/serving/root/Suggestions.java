package dev.perk.serving.root;

import dev.perk.serving.analysis.Words;
import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.query.ParsedQuery.Typed;
import dev.perk.serving.replica.Candidate;
import dev.perk.serving.replica.Statistics;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Spelling corrections and autocomplete, merged from the words that the shards offer. */
final class Suggestions {
  private static final int MOST_CORRECTED_WORDS = 3;
  private static final int COMPLETIONS = 8;

  /** A word on ten times the pages is worth about one more wrong letter in twenty. */
  private static final double POPULARITY = 0.05;

  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.<Candidate>comparingDouble(
              word -> word.likeness() + POPULARITY * Math.log10((double) word.pages()))
          .reversed()
          .thenComparing(Candidate::word);

  private static final Pattern FILTER_OR_EXCLUSION =
      Pattern.compile("(?i)-?(?:site|lang|after|before):|-(?!-)");

  private Suggestions() {}

  /** The query with each word that no page has replaced by the likeliest that some page has. */
  static Optional<String> correct(
      String text, ParsedQuery query, Statistics statistics, Scatter scatter) {
    List<Typed> unknown =
        query.words().stream()
            .filter(word -> !word.filler() && statistics.pagesWith(word.stem()) == 0)
            .limit(MOST_CORRECTED_WORDS)
            .toList();
    if (unknown.isEmpty()) {
      return Optional.empty();
    }
    List<String> words = unknown.stream().map(Typed::folded).distinct().toList();
    List<Candidate> candidates =
        merge(scatter.ask(scatter.allShards(), 1, replica -> replica.corrections(words)).values());
    StringBuilder corrected = new StringBuilder(text);
    for (int i = unknown.size() - 1; i >= 0; i--) {
      Typed typed = unknown.get(i);
      candidates.stream()
          .filter(candidate -> candidate.typed().equals(typed.folded()))
          .findFirst()
          .ifPresent(best -> corrected.replace(typed.start(), typed.end(), best.word()));
    }
    return Optional.of(corrected.toString())
        .filter(
            suggestion ->
                !suggestion.equals(text) && suggestion.length() <= SearchRequest.LONGEST_QUERY);
  }

  /** The query with its last word finished, in ways that find something. */
  static List<String> complete(String text, String filters, Scatter scatter) {
    Words words = Words.of(text);
    int last = words.size() - 1;
    if (last < 0 || words.end(last) < text.length()) {
      return List.of();
    }
    String before = text.substring(0, words.start(last));
    String chunk = before.substring(before.lastIndexOf(' ') + 1);
    if (FILTER_OR_EXCLUSION.matcher(chunk).lookingAt()) {
      return List.of();
    }
    String context = filters + " " + before.replaceFirst("(?i)(?:intitle:|\\bOR )$", "");
    String prefix = words.get(last).folded();
    return merge(
            scatter
                .ask(scatter.allShards(), 1, replica -> replica.completions(context, prefix))
                .values())
        .stream()
        .limit(COMPLETIONS)
        .map(candidate -> before + candidate.word())
        .toList();
  }

  private static List<Candidate> merge(Collection<List<Candidate>> shards) {
    Map<List<String>, Candidate> merged = new HashMap<>();
    for (List<Candidate> shard : shards) {
      for (Candidate candidate : shard) {
        merged.merge(
            List.of(candidate.typed(), candidate.word()),
            candidate,
            (a, b) -> new Candidate(a.typed(), a.word(), a.likeness(), a.pages() + b.pages()));
      }
    }
    return merged.values().stream().sorted(BEST_FIRST).toList();
  }
}
