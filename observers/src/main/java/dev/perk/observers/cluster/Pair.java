package dev.perk.observers.cluster;

/** The ids of two groups, in order. */
record Pair(String low, String high) {
  static Pair of(String one, String other) {
    return one.compareTo(other) < 0 ? new Pair(one, other) : new Pair(other, one);
  }
}
