/** The benchmarks of the fetch stage. */
@NullMarked
package dev.perk.tools.bench.crawl;

import org.jspecify.annotations.NullMarked;
