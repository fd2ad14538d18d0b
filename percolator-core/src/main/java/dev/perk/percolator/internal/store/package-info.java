/**
 * The only code that talks to HBase: batched reads, scans and atomic conditional writes of raw
 * cells, and the catalog. It knows nothing of the commit protocol. Not API.
 */
@NullMarked
package dev.perk.percolator.internal.store;

import org.jspecify.annotations.NullMarked;
