/**
 * Keeps PageRank current by pushing differences along links, never by computing it afresh.
 *
 * <p>Each URL has an inflow, the exact sum in whole billionths of the shares that others have sent
 * it, and remembers the rank for which it last sent its own. So a withdrawal undoes a share to the
 * last digit, and nothing drifts. A page sends again once its rank is 0.0009 away from that. No
 * page then holds back more than 0.6% of the 0.15 that each is given, and as rank is linear in what
 * pages are given, no rank is further off than that.
 *
 * <p>It knows URLs and links, and nothing of clusters.
 */
@NullMarked
package dev.perk.observers.rank;

import org.jspecify.annotations.NullMarked;
