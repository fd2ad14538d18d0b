package dev.perk.serving.analysis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.ar.ArabicNormalizationFilter;
import org.apache.lucene.analysis.ar.ArabicStemFilter;
import org.apache.lucene.analysis.core.DecimalDigitFilter;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Removes the differences between spellings of one word: case, accents, width and endings. */
final class Spelling {
  /** Accents, Hebrew points, and the soft hyphens and joiners that only guide typesetting. */
  private static final Pattern OPTIONAL_MARKS =
      Pattern.compile("[\\u0300-\\u036f\\u0591-\\u05c7\\u00ad\\u200c\\u200d\\ufe00-\\ufe0f]");

  private static final Analyzer FOLDING =
      chain(
          in -> new ArabicNormalizationFilter(new DecimalDigitFilter(new ASCIIFoldingFilter(in))));
  private static final Analyzer ENGLISH_STEMS = chain(PorterStemFilter::new);
  private static final Analyzer ARABIC_STEMS = chain(ArabicStemFilter::new);

  private Spelling() {}

  static String fold(String word) {
    if (isAscii(word)) {
      return word.toLowerCase(Locale.ROOT);
    }
    String bare =
        OPTIONAL_MARKS.matcher(Normalizer.normalize(word, Normalizer.Form.NFKD)).replaceAll("");
    String composed = Normalizer.normalize(bare, Normalizer.Form.NFC);
    return apply(FOLDING, composed).toLowerCase(Locale.ROOT).replace('ς', 'σ');
  }

  /** A name with underscores is not English, so it keeps its ending. */
  static String stem(String folded) {
    if (folded.length() < 4 || folded.indexOf('_') >= 0) {
      return folded;
    }
    return apply(isAscii(folded) ? ENGLISH_STEMS : ARABIC_STEMS, folded);
  }

  private static boolean isAscii(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (word.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  private static String apply(Analyzer analyzer, String word) {
    try (TokenStream stream = analyzer.tokenStream("", word)) {
      CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
      stream.reset();
      String result = stream.incrementToken() ? term.toString() : word;
      stream.end();
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Analyzer chain(UnaryOperator<TokenStream> filters) {
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        Tokenizer whole = new KeywordTokenizer();
        return new TokenStreamComponents(whole, filters.apply(whole));
      }
    };
  }
}
