/**
 * The first stage: it decides what to fetch and when, fetches it politely, and sets or deletes
 * {@link dev.perk.observers.page.Pages#PAGE}. It knows nothing of the later stages.
 *
 * <p>{@link dev.perk.observers.fetch.Crawler} runs in worker processes. {@link
 * dev.perk.observers.fetch.CrawlControl} steers and inspects the crawl from any process.
 */
@NullMarked
package dev.perk.observers.fetch;

import org.jspecify.annotations.NullMarked;
