package dev.perk.serving.replica;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts over searchable pages. Replaced and removed pages are left out, so that the counts, and
 * with them the scores, do not depend on a replica's history.
 *
 * @param version changes whenever what the shard holds does
 * @param words the length of all the main texts together
 */
public record Statistics(String version, long pages, long words, Map<String, Long> pagesWithTerm) {
  /** The counts for several shards together. */
  public static Statistics sum(Collection<Statistics> shards) {
    Map<String, Long> pagesWithTerm = new HashMap<>();
    for (Statistics shard : shards) {
      shard.pagesWithTerm.forEach((term, pages) -> pagesWithTerm.merge(term, pages, Long::sum));
    }
    return new Statistics(
        String.join(" ", shards.stream().map(Statistics::version).toList()),
        shards.stream().mapToLong(Statistics::pages).sum(),
        shards.stream().mapToLong(Statistics::words).sum(),
        pagesWithTerm);
  }

  public long pagesWith(String term) {
    return pagesWithTerm.getOrDefault(term, 0L);
  }

  /** BM25's inverse document frequency. */
  public double rarity(String term) {
    long with = pagesWith(term);
    return Math.log(1 + (Math.max(0, pages - with) + 0.5) / (with + 0.5));
  }
}
