/** The web server: ports, routes, who may call them, and errors. It knows nothing of search. */
@NullMarked
package dev.perk.serving.web;

import org.jspecify.annotations.NullMarked;
