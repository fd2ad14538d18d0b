package dev.perk.serving.index;

import dev.perk.serving.index.Ranking.Neighbours;
import java.io.IOException;
import java.util.Arrays;

/**
 * A bound on a page's score that is quick to find, and that rules out most matches. It counts the
 * main text properly, and gives everything else that is present its full worth.
 */
final class RoughCeiling {
  private static final double HIGHEST_FACTOR = (1 + Weights.RANK) * (1 + Weights.FRESHNESS);
  private static final double ROUNDING = 1e-5;

  private final Ranking ranking;
  private final Occurrences[] text;
  private final Neighbours[] neighbours;
  private final Occurrences[] marks;
  private final double[] markWorth;
  private int markCount;

  RoughCeiling(Ranking ranking, Occurrences[] text, int mostMarks) {
    this.ranking = ranking;
    this.text = text;
    neighbours = ranking.neighbours.toArray(Neighbours[]::new);
    marks = new Occurrences[mostMarks];
    markWorth = new double[mostMarks];
  }

  /**
   * Allows for a field in which a term earns up to {@code weight}, and a near pair {@code near}.
   */
  void allowFor(Occurrences[] field, double weight, double near) {
    double[] most = Arrays.stream(ranking.worth).map(worth -> weight * worth).toArray();
    for (Neighbours pair : neighbours) {
      // A pair needs both its words, so the rarer can stand for it.
      boolean firstIsRarer = ranking.worth[pair.first()] > ranking.worth[pair.second()];
      most[firstIsRarer ? pair.first() : pair.second()] += near * pair.worth();
    }
    for (int term = 0; term < field.length; term++) {
      allowFor(field[term], most[term]);
    }
  }

  void allowFor(Occurrences mark, double points) {
    if (!mark.isExhausted()) {
      marks[markCount] = mark;
      markWorth[markCount++] = points;
    }
  }

  double of(int doc, double textHalf) throws IOException {
    double points = ROUNDING + Weights.SPELLING * ranking.wholeWorth;
    for (int term = 0; term < text.length; term++) {
      int count = text[term].count(doc);
      points += Weights.TEXT * ranking.worth[term] * count / (count + textHalf);
    }
    for (Neighbours pair : neighbours) {
      int most = Math.min(text[pair.first()].count(doc), text[pair.second()].count(doc));
      points += Weights.NEAR_IN_TEXT * pair.worth() * most / (most + Weights.NEAR_HALF * textHalf);
    }
    for (int mark = 0; mark < markCount; mark++) {
      if (marks[mark].isIn(doc)) {
        points += markWorth[mark];
      }
    }
    return points * HIGHEST_FACTOR;
  }
}
