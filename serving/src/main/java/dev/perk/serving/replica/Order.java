package dev.perk.serving.replica;

/** How results are sorted. */
public enum Order {
  RELEVANCE,
  /** Newest first, by the date of publication or else of the last real change. */
  DATE
}
