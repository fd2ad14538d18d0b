/**
 * Reads what a server sent: from headers and bytes to a page, a redirect or a list of URLs. All of
 * it is pure functions, with no network and no storage, so a crawl and an import share it.
 */
@NullMarked
package dev.perk.observers.fetch.content;

import org.jspecify.annotations.NullMarked;
