package dev.perk.serving;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A fresh index of two shards for each test. */
@Timeout(60)
abstract class Searching {
  TestIndex index;
  private int pages;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    index = new TestIndex(new MemoryFeed(2), folder, 1);
  }

  @AfterEach
  void close() {
    index.close();
  }

  /** A page whose URL says nothing. */
  TestPage titled(String title, String main) {
    return TestPage.page("http://a.test/" + pages++, title, main);
  }
}
