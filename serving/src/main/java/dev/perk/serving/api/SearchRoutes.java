package dev.perk.serving.api;

import dev.perk.observers.shard.ShardFeed;
import dev.perk.serving.replica.Order;
import dev.perk.serving.root.Root;
import dev.perk.serving.root.SearchRequest;
import dev.perk.serving.web.Call;
import dev.perk.serving.web.Reply;
import dev.perk.serving.web.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Every route that serving answers by itself. */
public final class SearchRoutes {
  private SearchRoutes() {}

  /** The search page and the search API, and the changes of the feed. The caller may add to it. */
  public static List<Route> of(Root root, ShardFeed feed) {
    List<Route> routes = new ArrayList<>(of(root));
    routes.add(Route.get("/api/changes", new Changes(feed)::respond));
    return routes;
  }

  /** Only what needs no store. */
  public static List<Route> of(Root root) {
    List<Route> routes = new ArrayList<>();
    routes.add(Route.get("/api/search", call -> search(root, call)).alsoPublic());
    routes.add(Route.get("/api/suggest", call -> suggest(root, call)).alsoPublic());
    return routes;
  }

  private static Reply search(Root root, Call call) {
    SearchRequest request = SearchParameters.read(call, Order.RELEVANCE, 10);
    return Reply.json(SearchParameters.refusing(() -> root.search(request)));
  }

  private static Reply suggest(Root root, Call call) {
    String query = call.query("q").orElse("");
    List<String> suggestions = SearchParameters.refusing(() -> root.suggest(query));
    return call.query("format").filter("opensearch"::equals).isPresent()
        ? Reply.json(List.of(query, suggestions))
        : Reply.json(Map.of("suggestions", suggestions));
  }
}
