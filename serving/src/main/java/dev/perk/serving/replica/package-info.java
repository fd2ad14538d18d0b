/**
 * What the root asks of a replica, and what it gets back. Everything here can travel as JSON, so a
 * replica may live in this process or in another.
 */
@NullMarked
package dev.perk.serving.replica;

import org.jspecify.annotations.NullMarked;
