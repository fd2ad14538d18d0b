package dev.perk.serving.root;

import dev.perk.serving.replica.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a search.
 *
 * @param partial whether some shard did not answer in time or is catching up, so that results may
 *     be missing
 * @param suggestion the query with its spelling corrected, if that would find more
 */
public record SearchResponse(
    long total, long tookMs, boolean partial, @Nullable String suggestion, List<Summary> results) {}
