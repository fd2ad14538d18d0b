/** The query language: from what a person typed to what must match and what is scored. */
@NullMarked
package dev.perk.serving.query;

import org.jspecify.annotations.NullMarked;
