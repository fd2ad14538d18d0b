/**
 * The web that {@code perk demo} crawls: four sites about a made-up group of islands, served on
 * loopback. It is an ordinary web server, and knows nothing of the chain.
 */
@NullMarked
package dev.perk.tools.demo;

import org.jspecify.annotations.NullMarked;
