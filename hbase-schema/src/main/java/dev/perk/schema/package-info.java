/**
 * How transactions look in HBase: tables, families, the bytes of each cell, and the format version.
 * It serves {@code percolator-core} and the shell's formatters, and is no API for applications.
 */
@NullMarked
package dev.perk.schema;

import org.jspecify.annotations.NullMarked;
