package dev.perk.percolator;

import java.time.Instant;

/**
 * A lock in the store.
 *
 * @param transaction the holder's start timestamp
 * @param owner the holder's process
 * @param alive false if the next transaction to meet the lock will settle it
 */
public record HeldLock(
    String table,
    String row,
    String column,
    long transaction,
    Instant since,
    String owner,
    boolean alive) {}
