/** The routes of search: the JSON API, the changes feed, Atom, and the API's description. */
@NullMarked
package dev.perk.serving.api;

import org.jspecify.annotations.NullMarked;
