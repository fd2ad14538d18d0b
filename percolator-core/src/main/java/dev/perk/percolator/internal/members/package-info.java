/**
 * Which processes are alive, what they have open and which partitions they own, as ZooKeeper tells
 * it. Progress depends on this; safety never does. Not API.
 */
@NullMarked
package dev.perk.percolator.internal.members;

import org.jspecify.annotations.NullMarked;
