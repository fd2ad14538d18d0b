/** One Perk process: the store, the observers, the shards and the web server, wired together. */
@NullMarked
package dev.perk.tools.instance;

import org.jspecify.annotations.NullMarked;
