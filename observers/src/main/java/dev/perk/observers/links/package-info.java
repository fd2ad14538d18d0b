/**
 * Turns each page's links around, so that the store knows who links to a URL and with what words.
 *
 * <p>{@link dev.perk.observers.links.LinkStage} works at a link's source and sends what changed.
 * {@link dev.perk.observers.links.Inversion} works at its target, as the only writer of that
 * partition's packed maps. A link is kept whether or not its target was ever fetched.
 */
@NullMarked
package dev.perk.observers.links;

import org.jspecify.annotations.NullMarked;
