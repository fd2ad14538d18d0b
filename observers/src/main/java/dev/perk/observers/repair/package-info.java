/**
 * The form in which each stage offers to work its records out again: {@link
 * dev.perk.observers.repair.Sweep sweeps} of many short transactions.
 *
 * <p>A sweep writes only what differs, and each of its steps is right whatever the observers commit
 * meanwhile. So search and the crawl go on, and a sweep can be stopped or repeated at any point.
 */
@NullMarked
package dev.perk.observers.repair;

import org.jspecify.annotations.NullMarked;
