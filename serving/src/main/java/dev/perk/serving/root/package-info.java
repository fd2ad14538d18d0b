/** The root: asks one replica of each shard, merges their answers, and copes when some fail. */
@NullMarked
package dev.perk.serving.root;

import org.jspecify.annotations.NullMarked;
