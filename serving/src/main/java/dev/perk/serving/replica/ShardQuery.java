package dev.perk.serving.replica;

import java.time.Instant;
import java.util.Set;

/**
 * A search, with everything that a score depends on, so that all shards score alike.
 *
 * @param text the query as it was typed
 * @param filters operators that narrow it
 * @param count how many hits are wanted
 * @param without signals to leave out
 * @param statistics of all shards together
 * @param budgetMillis after this long, the replica answers with what it has
 */
public record ShardQuery(
    String text,
    String filters,
    Order order,
    int count,
    Set<Signal> without,
    boolean explain,
    Statistics statistics,
    Instant now,
    long budgetMillis) {}
