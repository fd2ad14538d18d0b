/**
 * Tells whether two pages are copies, from a small fingerprint of each. Everything here is a pure
 * function of a page, and touches no storage.
 */
@NullMarked
package dev.perk.observers.cluster.similarity;

import org.jspecify.annotations.NullMarked;
