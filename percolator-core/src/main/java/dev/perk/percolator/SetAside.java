package dev.perk.percolator;

import java.time.Instant;

/** A row, or one transaction's messages, on which an observer kept failing. */
public record SetAside(
    String observer, String table, String row, String column, Instant at, String error) {}
