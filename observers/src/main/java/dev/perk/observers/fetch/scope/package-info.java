/** Which URLs belong in the crawl: seeds, patterns, removals and traps. Pure functions only. */
@NullMarked
package dev.perk.observers.fetch.scope;

import org.jspecify.annotations.NullMarked;
