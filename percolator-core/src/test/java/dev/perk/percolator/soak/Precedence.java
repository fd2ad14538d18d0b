package dev.perk.percolator.soak;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Events, and which must have come before which. */
final class Precedence {
  private final Map<String, Set<String>> before = new HashMap<>();
  private final Map<String, Set<String>> after = new HashMap<>();

  void add(String earlier, String later) {
    before.computeIfAbsent(earlier, event -> new HashSet<>());
    before.computeIfAbsent(later, event -> new HashSet<>()).add(earlier);
    after.computeIfAbsent(earlier, event -> new HashSet<>()).add(later);
  }

  /** Events that each precede the next in a ring, or none if all can be put in order. */
  List<String> cycle() {
    Deque<String> free = new ArrayDeque<>();
    before.keySet().stream().filter(event -> before.get(event).isEmpty()).forEach(free::add);
    while (!free.isEmpty()) {
      String event = free.pop();
      before.remove(event);
      for (String later : after.getOrDefault(event, Set.of())) {
        if (before.get(later).remove(event) && before.get(later).isEmpty()) {
          free.add(later);
        }
      }
    }
    // Whatever is left waits for something that is also left, so walking back must come round.
    List<String> walk = new ArrayList<>();
    if (before.isEmpty()) {
      return walk;
    }
    String event = before.keySet().iterator().next();
    for (; !walk.contains(event); event = before.get(event).iterator().next()) {
      walk.add(0, event);
    }
    return walk.subList(0, walk.indexOf(event) + 1);
  }
}
