package dev.perk.observers.fetch;

/** A page, or all under a prefix, that is kept out of the index, by http and https alike. */
public record Removal(String hostAndPath, boolean prefix) {}
