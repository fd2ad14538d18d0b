/**
 * What the stages know about a page: its URL, what a fetch found there, and the table that holds
 * both. Every stage may use this package, and it uses none of them.
 */
@NullMarked
package dev.perk.observers.page;

import org.jspecify.annotations.NullMarked;
