/** Turns text into words and index terms, in the same way for pages, queries and snippets. */
@NullMarked
package dev.perk.serving.analysis;

import org.jspecify.annotations.NullMarked;
