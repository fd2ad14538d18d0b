/** The options, commands and routes that steer the crawl. */
@NullMarked
package dev.perk.tools.crawl;

import org.jspecify.annotations.NullMarked;
