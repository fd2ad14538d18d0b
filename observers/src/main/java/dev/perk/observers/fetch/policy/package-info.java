/** What users can set about a crawl, and how it is written. Nothing here has an effect. */
@NullMarked
package dev.perk.observers.fetch.policy;

import org.jspecify.annotations.NullMarked;
