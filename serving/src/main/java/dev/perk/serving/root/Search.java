package dev.perk.serving.root;

import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.replica.Hit;
import dev.perk.serving.replica.Hits;
import dev.perk.serving.replica.Placing;
import dev.perk.serving.replica.ShardQuery;
import dev.perk.serving.replica.Statistics;
import dev.perk.serving.replica.Summary;
import dev.perk.serving.root.ResultsCache.Computed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** One search, in three rounds: count the terms, find the best, describe the winners. */
final class Search {

  private final SearchRequest request;
  private final ParsedQuery parsed;
  private final Scatter scatter;

  Search(SearchRequest request, Scatter scatter) {
    this.request = request;
    this.scatter = scatter;
    parsed = ParsedQuery.parse(request.query(), request.filters());
  }

  SearchResponse run(ResultsCache cache) {
    if (parsed.required().isEmpty()) {
      return new SearchResponse(0, 0, false, null, List.of());
    }
    List<String> terms = parsed.terms();
    SortedMap<Integer, Statistics> counted =
        scatter.ask(scatter.allShards(), 0.5, replica -> replica.statistics(terms));
    Statistics statistics = Statistics.sum(counted.values());
    List<Integer> shards = List.copyOf(counted.keySet());
    return scatter.partial()
        ? compute(shards, statistics).response()
        : cache.get(request, statistics.version(), () -> compute(shards, statistics));
  }

  private Computed compute(List<Integer> shards, Statistics statistics) {
    int depth = request.page() * request.size();
    ShardQuery query =
        new ShardQuery(
            request.query(),
            request.filters(),
            request.order(),
            depth,
            request.without(),
            request.explain(),
            statistics,
            Instant.now(),
            scatter.millisLeft() / 2);
    SortedMap<Integer, Hits> found = scatter.ask(shards, 0.7, replica -> replica.search(query));

    Map<String, Integer> shardOfUrl = new HashMap<>();
    List<Hit> all = new ArrayList<>();
    found.forEach(
        (shard, hits) -> {
          all.addAll(hits.best());
          hits.best().forEach(hit -> shardOfUrl.put(hit.url(), shard));
        });
    List<Hit> distinct = onePerCluster(all);
    long total =
        found.values().stream().mapToLong(Hits::total).sum() - all.size() + distinct.size();
    List<String> winners =
        Placing.best(distinct, request.order(), depth).stream()
            .skip(depth - request.size())
            .map(Hit::url)
            .toList();
    List<Summary> results = describe(query, winners, shardOfUrl);

    boolean partial = scatter.partial() || !found.values().stream().allMatch(Hits::complete);
    String suggestion =
        (total == 0 || parsed.isLenient()) && !partial
            ? Suggestions.correct(request.query(), parsed, statistics, scatter).orElse(null)
            : null;
    String versions = found.values().stream().map(Hits::version).collect(Collectors.joining(" "));
    return new Computed(
        new SearchResponse(total, 0, partial, suggestion, results),
        !partial && !scatter.partial() && versions.equals(statistics.version()));
  }

  /** While one copy replaces another as canonical, two shards may each hold one. */
  private static List<Hit> onePerCluster(List<Hit> hits) {
    Map<String, Hit> best = new HashMap<>();
    hits.forEach(hit -> best.merge(hit.cluster(), hit, (a, b) -> a.score() >= b.score() ? a : b));
    return List.copyOf(best.values());
  }

  private List<Summary> describe(
      ShardQuery query, List<String> urls, Map<String, Integer> shardOfUrl) {
    Map<Integer, List<String>> byShard =
        urls.stream().collect(Collectors.groupingBy(url -> shardOfUrl.getOrDefault(url, 0)));
    Map<String, Summary> summaries = new HashMap<>();
    scatter
        .ask(
            byShard.keySet(),
            1,
            replica -> replica.summarize(query, byShard.getOrDefault(replica.shard(), List.of())))
        .values()
        .forEach(some -> some.forEach(summary -> summaries.put(summary.url(), summary)));
    return urls.stream().map(summaries::get).filter(Objects::nonNull).toList();
  }
}
