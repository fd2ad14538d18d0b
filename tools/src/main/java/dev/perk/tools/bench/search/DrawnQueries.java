package dev.perk.tools.bench.search;

import dev.perk.observers.page.Text;
import dev.perk.observers.shard.IndexedPage;
import dev.perk.serving.analysis.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries drawn evenly from the pages: starts of titles, headings, and words of the text. */
final class DrawnQueries {
  private static final int COUNT = 3000;
  private static final int MOST_WORDS = 5;

  private final Random random = new Random(1);
  private final List<String> queries = new ArrayList<>();
  private int offered;

  void offer(IndexedPage page) {
    Text text = page.content().text();
    offer(text.title(), false);
    if (!text.headings().isEmpty()) {
      offer(text.headings().get(random.nextInt(text.headings().size())), false);
    }
    offer(text.main(), true);
  }

  private void offer(String text, boolean fromAnywhere) {
    int slot = random.nextInt(++offered);
    if (slot >= COUNT) {
      return;
    }
    Words words = Words.of(text);
    if (words.size() == 0) {
      return;
    }
    int first = fromAnywhere ? random.nextInt(words.size()) : 0;
    String query =
        IntStream.range(first, Math.min(words.size(), first + 1 + random.nextInt(MOST_WORDS)))
            .mapToObj(word -> words.get(word).folded())
            .collect(Collectors.joining(" "));
    if (queries.size() < COUNT) {
      queries.add(query);
    } else {
      queries.set(slot, query);
    }
  }

  List<String> shuffled() {
    Collections.shuffle(queries, random);
    return List.copyOf(queries);
  }
}
