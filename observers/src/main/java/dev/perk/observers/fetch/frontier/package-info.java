/**
 * The durable frontier: every URL that was ever seen, what became of it, and when it is next due.
 *
 * <p>It is divided by host into partitions of packed maps. Everyone else sends it messages, and its
 * observer is the only writer. Times are in milliseconds since 1970.
 */
@NullMarked
package dev.perk.observers.fetch.frontier;

import org.jspecify.annotations.NullMarked;
