/**
 * Snapshot-isolation transactions, observers and queues on stock HBase. Start at {@link
 * dev.perk.percolator.Percolator}.
 *
 * <p>This package and {@code packed} are the API. Nothing under {@code internal} is.
 */
@NullMarked
package dev.perk.percolator;

import org.jspecify.annotations.NullMarked;
