/**
 * The chain from a fetched page to a shard's log, a package a stage. {@link
 * dev.perk.observers.Chain} wires the stages that follow fetching.
 */
@NullMarked
package dev.perk.observers;

import org.jspecify.annotations.NullMarked;
