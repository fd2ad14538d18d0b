package dev.perk.tools.instance;

import java.util.List;
import java.util.Map;

/**
 * The answer of {@code /api/status}.
 *
 * @param indexed searchable pages
 * @param queued URLs that wait to be fetched
 * @param backlog notifications that wait for an observer
 * @param setAside rows on which an observer kept failing, counted up to 10,000
 * @param stages the backlog of each observer
 */
public record Status(
    boolean idle,
    long indexed,
    long fetched,
    long queued,
    long backlog,
    long setAside,
    boolean paused,
    Map<String, Integer> stages,
    List<String> alerts) {}
