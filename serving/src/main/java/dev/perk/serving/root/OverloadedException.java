package dev.perk.serving.root;

/** The root is too busy to take another search. */
public final class OverloadedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  OverloadedException() {
    super("Search is too busy just now. Try again in a moment.", null, false, false);
  }
}
