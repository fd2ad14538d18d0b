package dev.perk.serving.replica;

/**
 * A matching page.
 *
 * @param site equal for pages of one site
 * @param date milliseconds since 1970
 */
public record Hit(String url, String cluster, long site, double score, long date) {}
