package dev.perk.observers.fetch.scope;

/** How strong a URL's claim to be fetched is, weakest first. Part of the stored format. */
public enum Claim {
  /** Every rule applies. */
  FOUND,
  /** Pushed, or new in a feed: not stopped by depth, the budget or the signs of a trap. */
  WANTED,
  /** Fetched wherever it lives, unless it is excluded, blocked or removed. */
  PINNED,
  /** Pinned, and brings its site into scope. */
  SEED;

  public boolean isAtLeast(Claim other) {
    return compareTo(other) >= 0;
  }
}
