package dev.perk.serving.replica;

/** A stretch of text that matches the query, in UTF-16 code units; the end is exclusive. */
public record Highlight(int start, int end) {}
