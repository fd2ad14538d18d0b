/** The benchmarks, a package each. */
@NullMarked
package dev.perk.tools.bench;

import org.jspecify.annotations.NullMarked;
