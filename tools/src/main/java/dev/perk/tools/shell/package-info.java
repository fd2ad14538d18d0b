/** {@code perk shell}: HBase's own shell in a JVM of its own, taught to read Perk's cells. */
@NullMarked
package dev.perk.tools.shell;

import org.jspecify.annotations.NullMarked;
