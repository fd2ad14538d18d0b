package dev.perk.serving.index;

import dev.perk.serving.query.Condition;
import dev.perk.serving.query.ParsedQuery;
import java.time.Instant;
import java.util.List;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;

/** Says which pages match a query. How well they match is for {@link Ranking} to say. */
final class Matching {
  private static final List<String> OWN_WORDS = List.of(Fields.TEXT, Fields.TITLE, Fields.HEADINGS);
  private static final List<String> ALL_WORDS =
      List.of(Fields.TEXT, Fields.TITLE, Fields.HEADINGS, Fields.ANCHORS, Fields.ADDRESS);

  private static final List<String> ALL_TERMS = List.of(Fields.TEXT, Fields.ELSEWHERE);

  private Matching() {}

  static Query of(ParsedQuery query) {
    BooleanQuery.Builder all = new BooleanQuery.Builder();
    query.required().forEach(condition -> all.add(of(condition, false), Occur.FILTER));
    query.excluded().forEach(condition -> all.add(of(condition, true), Occur.MUST_NOT));
    return all.build();
  }

  private static Query of(Condition condition, boolean excluding) {
    if (condition instanceof Condition.Phrase phrase) {
      return phrase(phrase, excluding);
    } else if (condition instanceof Condition.Site site) {
      return site(site);
    } else if (condition instanceof Condition.Language language) {
      return new TermQuery(new Term(Fields.LANGUAGE, language.tag()));
    } else if (condition instanceof Condition.Since since) {
      return LongPoint.newRangeQuery(Fields.DATE, millis(since.moment()), Long.MAX_VALUE);
    } else if (condition instanceof Condition.Until until) {
      return LongPoint.newRangeQuery(Fields.DATE, Long.MIN_VALUE, millis(until.moment()) - 1);
    } else if (condition instanceof Condition.All all) {
      return join(all.conditions(), Occur.FILTER, excluding).build();
    } else if (condition instanceof Condition.Most most) {
      return join(most.conditions(), Occur.SHOULD, excluding)
          .setMinimumNumberShouldMatch(most.conditions().size() - most.spare())
          .build();
    }
    return join(((Condition.Any) condition).conditions(), Occur.SHOULD, excluding).build();
  }

  /** A page is not excluded for what its menu, or another page, says. */
  private static Query phrase(Condition.Phrase phrase, boolean excluding) {
    String[] terms = phrase.terms().toArray(String[]::new);
    if (phrase.inTitle()) {
      return new PhraseQuery(Fields.TITLE, terms);
    }
    List<String> fields = excluding ? OWN_WORDS : terms.length == 1 ? ALL_TERMS : ALL_WORDS;
    BooleanQuery.Builder anywhere = new BooleanQuery.Builder();
    fields.forEach(field -> anywhere.add(new PhraseQuery(field, terms), Occur.SHOULD));
    return anywhere.build();
  }

  private static Query site(Condition.Site site) {
    Query host = new TermQuery(new Term(Fields.HOST, site.host()));
    if (site.pathPrefix().equals("/")) {
      return host;
    }
    return new BooleanQuery.Builder()
        .add(host, Occur.FILTER)
        .add(new PrefixQuery(new Term(Fields.PATH, site.pathPrefix())), Occur.FILTER)
        .build();
  }

  private static BooleanQuery.Builder join(
      List<Condition> conditions, Occur occur, boolean excluding) {
    BooleanQuery.Builder joined = new BooleanQuery.Builder();
    conditions.forEach(condition -> joined.add(of(condition, excluding), occur));
    return joined;
  }

  private static long millis(Instant moment) {
    long limit = Long.MAX_VALUE / 2000;
    return Math.max(-limit, Math.min(limit, moment.getEpochSecond())) * 1000
        + moment.getNano() / 1_000_000;
  }
}
