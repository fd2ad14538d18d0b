/** The pages and raw responses that fetching keeps in the pages table. */
@NullMarked
package dev.perk.observers.fetch.store;

import org.jspecify.annotations.NullMarked;
