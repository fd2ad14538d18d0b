package dev.perk.serving.replica;

/**
 * A word that the user may have meant.
 *
 * @param typed the word or prefix that it would replace
 * @param likeness from 0 to 1
 * @param pages how many pages hold it
 */
public record Candidate(String typed, String word, double likeness, long pages) {}
