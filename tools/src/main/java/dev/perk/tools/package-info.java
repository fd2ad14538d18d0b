/** The {@code perk} command. Nothing in this module is meant to be called from other programs. */
@NullMarked
package dev.perk.tools;

import org.jspecify.annotations.NullMarked;
