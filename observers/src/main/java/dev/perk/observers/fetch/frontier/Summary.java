package dev.perk.observers.fetch.frontier;

import dev.perk.percolator.Codec;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One partition in one cell, so that the status costs the same however large the crawl is.
 *
 * @param dueAt when its first host is due, or {@link Host#NEVER}
 * @param alerts for a few sites that need the operator, what is wrong
 */
public record Summary(Tally tally, long dueAt, Map<String, String> alerts) {
  public static final Summary EMPTY = new Summary(Tally.ZERO, Host.NEVER, Map.of());

  static final int MOST_ALERTS = 20;

  static final Codec<Summary> CODEC =
      Codec.fields(
          (summary, out) -> {
            summary.tally.write(out);
            out.number(summary.dueAt)
                .list(
                    summary.alerts.entrySet(),
                    (alert, item) -> item.text(alert.getKey()).text(alert.getValue()));
          },
          in ->
              new Summary(
                  Tally.read(in),
                  in.number(),
                  in.list(item -> Map.entry(item.text(), item.text())).stream()
                      .collect(
                          Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue))));
}
