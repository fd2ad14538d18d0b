package dev.perk.serving.query;

import java.time.Instant;
import java.util.List;

/** Something that a page meets or does not. */
public sealed interface Condition {
  /** These terms at consecutive positions; usually just one. */
  record Phrase(List<String> terms, boolean inTitle) implements Condition {}

  /** On this host or below it, with a path that starts so. The host may have a port. */
  record Site(String host, String pathPrefix) implements Condition {}

  record Language(String tag) implements Condition {}

  /** Dated at or after this moment. */
  record Since(Instant moment) implements Condition {}

  /** Dated before this moment. */
  record Until(Instant moment) implements Condition {}

  record All(List<Condition> conditions) implements Condition {}

  /** All but {@code spare} of these. */
  record Most(List<Condition> conditions, int spare) implements Condition {}

  record Any(List<Condition> conditions) implements Condition {}
}
