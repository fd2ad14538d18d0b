package dev.perk.serving.index;

import dev.perk.observers.page.Url;
import dev.perk.observers.shard.Standing;
import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.replica.Candidate;
import dev.perk.serving.replica.Hits;
import dev.perk.serving.replica.ShardQuery;
import dev.perk.serving.replica.Statistics;
import dev.perk.serving.replica.Summary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.util.Bits;

/** A shard at one moment. Safe for many threads, each of which retains it while using it. */
public final class ShardView {
  private final DirectoryReader reader;
  private final IndexSearcher searcher;
  private final ShardIndex.Mark mark;
  private final long overtakenUpTo;

  ShardView(DirectoryReader reader, ShardIndex.Mark mark, long overtakenUpTo) {
    this.overtakenUpTo = overtakenUpTo;
    this.reader = reader;
    this.mark = mark;
    searcher = new IndexSearcher(reader);
    searcher.setQueryCache(null);
  }

  /** False if the last user has already released it. */
  public boolean tryRetain() {
    return reader.tryIncRef();
  }

  public void release() throws IOException {
    reader.decRef();
  }

  public long position() {
    return mark.position();
  }

  public int pages() {
    return reader.numDocs();
  }

  public Statistics statistics(List<String> terms) throws IOException {
    long words = 0;
    Map<String, Long> pagesWithTerm = new HashMap<>();
    for (LeafReaderContext segment : reader.leaves()) {
      words += LiveCounts.words(segment.reader());
      for (String term : terms) {
        pagesWithTerm.merge(term, LiveCounts.pagesWith(segment.reader(), term), Long::sum);
      }
    }
    return new Statistics(version(), pages(), words, pagesWithTerm);
  }

  public Hits search(ShardQuery query) throws IOException {
    ParsedQuery parsed = ParsedQuery.parse(query.text(), query.filters());
    BestHits best = new BestHits(query, new Ranking(parsed, query));
    best.collect(searcher, Matching.of(parsed));
    return best.hits(version());
  }

  public List<Summary> summarize(ShardQuery query, List<String> urls) throws IOException {
    Summaries summaries = new Summaries(reader, query);
    List<Summary> found = new ArrayList<>();
    for (String url : urls) {
      summaries.of(url).ifPresent(found::add);
    }
    return found;
  }

  public List<Candidate> corrections(List<String> words) throws IOException {
    return new Vocabulary(searcher).corrections(words);
  }

  public List<Candidate> completions(String query, String prefix) throws IOException {
    return new Vocabulary(searcher).completions(ParsedQuery.parse(query), prefix);
  }

  public void forEachPage(Consumer<HeldPage> sink) throws IOException {
    for (LeafReaderContext context : reader.leaves()) {
      LeafReader segment = context.reader();
      Bits live = segment.getLiveDocs();
      StoredFields stored = segment.storedFields();
      PageValues values = new PageValues(segment);
      for (int doc = 0; doc < segment.maxDoc(); doc++) {
        if (live == null || live.get(doc)) {
          Card card = StoredPage.cardOnly(stored, doc);
          sink.accept(
              new HeldPage(
                  Url.ofNormalized(values.url(doc)),
                  values.cluster(doc),
                  card.digest(),
                  card.anchorsDigest(),
                  new Standing(values.rank(doc), values.creditedRank(doc))));
        }
      }
    }
  }

  private String version() {
    String ahead = overtakenUpTo > mark.position() ? "+" + overtakenUpTo : "";
    return mark.generation() + "@" + mark.position() + ahead;
  }
}
