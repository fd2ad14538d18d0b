package dev.perk.serving.index;

import dev.perk.serving.analysis.Words;
import dev.perk.serving.query.ParsedQuery;
import dev.perk.serving.query.ParsedQuery.Typed;
import dev.perk.serving.replica.Highlight;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.util.BytesRef;

/** Cuts a readable stretch out of a text, and finds the query's words in it. */
final class Snippets {
  static final int MOST_LEAD_WORDS = 12;

  private static final int USUAL_LEAD_WORDS = 5;
  private static final int MOST_LEAD_CHARACTERS = 100;
  private static final int MOST_WORDS = 90;
  private static final int MOST_CHARACTERS = 240;

  private final Set<BytesRef> terms = new HashSet<>();
  private final Set<BytesRef> fillers = new HashSet<>();
  private final List<String> symbols;

  Snippets(ParsedQuery query) {
    boolean onlyFillers = query.words().stream().allMatch(Typed::filler);
    for (Typed word : query.words()) {
      (word.filler() && !onlyFillers ? fillers : terms).add(new BytesRef(word.stem()));
    }
    symbols = query.symbols();
  }

  /** One line of text that shows this word, from the start of its sentence if that is near. */
  static String around(Words words, int index) {
    if (index >= words.size()) {
      return "";
    }
    int first = index;
    while (!startsSentence(words, first) && mayLead(words, first - 1, index, MOST_LEAD_WORDS)) {
      first--;
    }
    boolean midSentence = !startsSentence(words, first);
    if (midSentence) {
      first = Math.max(first, index - USUAL_LEAD_WORDS);
    }
    String text = words.text();
    int start = words.start(first);
    int earliest = Math.max(start - 3, first == 0 ? 0 : words.end(first - 1));
    while (start > earliest && "<([\"“-.$@".indexOf(text.charAt(start - 1)) >= 0) {
      start--;
    }
    int next = index + 1;
    while (next < words.size()
        && next - first < MOST_WORDS
        && words.end(next) - start <= MOST_CHARACTERS) {
      next++;
    }
    int end = next < words.size() ? words.start(next) : text.length();
    int cut = Math.min(end, start + 2 * MOST_CHARACTERS);
    if (Character.isHighSurrogate(text.charAt(cut - 1))) {
      cut--;
    }
    String line = oneLine(text.substring(start, cut).strip());
    return (midSentence ? "… " : "") + line + (cut < text.length() ? " …" : "");
  }

  /** A heading or list item has no full stop, and would run into what follows it. */
  private static String oneLine(String lines) {
    StringBuilder line = new StringBuilder(lines);
    for (int at = lines.lastIndexOf('\n'); at > 0; at = lines.lastIndexOf('\n', at - 1)) {
      line.replace(at, at + 1, Character.isLetterOrDigit(lines.charAt(at - 1)) ? " · " : " ");
    }
    return line.toString();
  }

  private static boolean mayLead(Words words, int first, int index, int mostWords) {
    return index - first <= mostWords
        && words.start(index) - words.start(first) <= MOST_LEAD_CHARACTERS;
  }

  private static boolean startsSentence(Words words, int index) {
    if (words.startsLine(index)) {
      return true;
    }
    String gap = words.text().substring(words.end(index - 1), words.start(index));
    return gap.contains(". ") || gap.contains("? ") || gap.contains("! ") || gap.contains("。");
  }

  /** A word like "the" is marked only beside a word that matters. */
  List<Highlight> highlights(String text) {
    Words words = Words.of(text);
    List<Highlight> highlights = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      boolean beside =
          words.hasTerm(i, fillers)
              && ((i > 0 && words.hasTerm(i - 1, terms))
                  || (i + 1 < words.size() && words.hasTerm(i + 1, terms)));
      if (beside || words.hasTerm(i, terms)) {
        String symbol = words.symbol(i);
        boolean withSymbols = symbol != null && symbols.contains(symbol);
        add(
            highlights,
            words.start(i) - (withSymbols ? words.symbolsBefore(i) : 0),
            words.end(i) + (withSymbols ? words.symbolsAfter(i) : 0));
      }
    }
    return highlights;
  }

  private static void add(List<Highlight> highlights, int start, int end) {
    int last = highlights.size() - 1;
    if (last >= 0 && highlights.get(last).end() >= start) {
      highlights.set(last, new Highlight(highlights.get(last).start(), end));
    } else {
      highlights.add(new Highlight(start, end));
    }
  }
}
