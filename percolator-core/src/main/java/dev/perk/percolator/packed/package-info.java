/**
 * A sorted map that keeps hundreds of small entries in each cell, for data such as a link graph
 * where a cell for each entry would cost far too much. It uses only the public transaction API.
 */
@NullMarked
package dev.perk.percolator.packed;

import org.jspecify.annotations.NullMarked;
