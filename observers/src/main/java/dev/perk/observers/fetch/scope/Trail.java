package dev.perk.observers.fetch.scope;

import dev.perk.observers.fetch.content.Limits;
import dev.perk.percolator.FieldReader;
import dev.perk.percolator.FieldWriter;

/**
 * What the pages that led to a URL say about it being in a trap.
 *
 * @param redirects how many in a row ended here
 * @param suspicion grows along a chain of pages that bring nothing new; see {@link Traps}
 * @param referrerText a hash of the linking page's text
 * @param referrerOutline a hash of that text without its numbers and dates
 * @param fromCopy whether the linking page is a copy of another
 */
public record Trail(
    Sign sign,
    int redirects,
    int suspicion,
    int referrerText,
    int referrerOutline,
    boolean fromCopy) {
  public static final Trail CLEAN = new Trail(Sign.NONE, 0, 0, 0, 0, false);

  /** What is suspect about a URL. Part of the stored format. */
  public enum Sign {
    NONE,
    FILTER,
    ECHO,
    CALENDAR,
    CHAIN,
    LOGOUT
  }

  public Trail redirected() {
    return new Trail(sign, redirects + 1, suspicion, referrerText, referrerOutline, fromCopy);
  }

  public Trail marked(Sign marked) {
    return new Trail(marked, redirects, suspicion, referrerText, referrerOutline, fromCopy);
  }

  /** Whether another way to the same URL could clear it. */
  public boolean isSuspect() {
    return sign != Sign.NONE || redirects > Limits.DEFAULT.redirects();
  }

  void write(FieldWriter out) {
    Enums.write(sign, out)
        .number(redirects)
        .number(suspicion)
        .number(referrerText)
        .number(referrerOutline)
        .flag(fromCopy);
  }

  static Trail read(FieldReader in) {
    return new Trail(
        Enums.read(Sign.values(), in),
        in.intNumber(),
        in.intNumber(),
        in.intNumber(),
        in.intNumber(),
        in.flag());
  }
}
