/**
 * Runs observers: hears of notifications from commits and scans, batches them, runs each batch in a
 * transaction, and clears what that covered. Not API.
 */
@NullMarked
package dev.perk.percolator.internal.observe;

import org.jspecify.annotations.NullMarked;
