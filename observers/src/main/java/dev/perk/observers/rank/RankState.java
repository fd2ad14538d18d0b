package dev.perk.observers.rank;

import dev.perk.percolator.Codec;

/**
 * A URL's rank, in billionths.
 *
 * @param holdsPage false for a URL that is only linked to
 * @param inflow the sum of the shares received
 * @param sent the rank that its own shares stand for
 * @param announced the rank that later stages know, which follows the true one in steps
 * @param linkedAt when this stage last took up the page's links, in milliseconds since 1970
 */
public record RankState(boolean holdsPage, long inflow, long sent, long announced, long linkedAt) {
  static final double UNIT = 1e-9;
  static final long BASE = 150_000_000;
  static final RankState UNKNOWN = new RankState(false, 0, 0, BASE, 0);

  static final Codec<RankState> CODEC =
      Codec.fields(
          (state, out) ->
              out.flag(state.holdsPage)
                  .number(state.inflow)
                  .number(state.sent)
                  .number(state.announced)
                  .number(state.linkedAt),
          in -> new RankState(in.flag(), in.number(), in.number(), in.number(), in.number()));

  public double rank() {
    return (BASE + inflow) * UNIT;
  }

  public double announcedRank() {
    return announced * UNIT;
  }
}
