/**
 * Replicas in other processes, as JSON over HTTP. A {@link dev.perk.serving.remote.ReplicaServer}
 * offers a process's replicas, and {@link dev.perk.serving.remote.RemoteShards} gathers those of a
 * changing set of servers for the root. Finding the servers is the caller's job.
 */
@NullMarked
package dev.perk.serving.remote;

import org.jspecify.annotations.NullMarked;
