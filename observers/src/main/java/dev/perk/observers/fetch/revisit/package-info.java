/** When to look at a page again. Pure functions only; times are in milliseconds. */
@NullMarked
package dev.perk.observers.fetch.revisit;

import org.jspecify.annotations.NullMarked;
