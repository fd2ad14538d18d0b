package dev.perk.serving.remote;

import dev.perk.serving.replica.ShardQuery;
import java.util.List;

/** The paths and bodies of the calls. A change to them needs a new version in the paths. */
final class Wire {
  static final String REPLICAS = "/v1/replicas";
  static final String STATISTICS = "/v1/statistics";
  static final String SEARCH = "/v1/search";
  static final String SUMMARIES = "/v1/summaries";
  static final String CORRECTIONS = "/v1/corrections";
  static final String COMPLETIONS = "/v1/completions";

  /** The answer has a line of JSON for each page. */
  static final String PAGES = "/v1/pages";

  /** The parameter that says which of a server's replicas is asked. */
  static final String REPLICA = "replica";

  record Summarize(ShardQuery query, List<String> urls) {}

  record Complete(String query, String prefix) {}

  private Wire() {}
}
