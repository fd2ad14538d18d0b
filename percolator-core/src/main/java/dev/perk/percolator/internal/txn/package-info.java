/**
 * Percolator's protocol, a file for each step: snapshot reads, prewrite, commit, rollback, lock
 * resolution and garbage collection. Not API.
 */
@NullMarked
package dev.perk.percolator.internal.txn;

import org.jspecify.annotations.NullMarked;
