/** Replicas in this process: each keeps a Lucene index in step with its shard's log. */
@NullMarked
package dev.perk.serving.local;

import org.jspecify.annotations.NullMarked;
