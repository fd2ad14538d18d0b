package dev.perk.observers.links;

import dev.perk.observers.page.Link;
import dev.perk.observers.page.Outlet;
import dev.perk.observers.page.Pages;
import dev.perk.observers.page.Url;
import dev.perk.percolator.Queue;
import dev.perk.percolator.Transaction;
import dev.perk.percolator.packed.PackedEditor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The observer at a link's target: records each link, and keeps the tallies of them right. */
public final class Inversion {
  public static final Queue<LinkUpdate> QUEUE =
      Queue.named("inversion", Pages.PARTITIONS, LinkUpdate.CODEC);

  private final Outlet anchorsChanged;

  /** Tells of a target only when what an index would hold of it may have changed. */
  public Inversion(Outlet anchorsChanged) {
    this.anchorsChanged = anchorsChanged;
  }

  private record Change(Url source, Url target, Optional<Inlink> link) {}

  public void handle(Transaction tx, int partition, List<LinkUpdate> updates) {
    Map<String, Change> changes = newestByKey(updates);
    Tallies tallies = new Tallies();
    Set<Url> stale = new LinkedHashSet<>();
    try (PackedEditor<Inlink> links = Inlinks.LINKS.edit(tx, partition)) {
      links.prefetch(changes.keySet());
      changes.forEach(
          (key, change) -> {
            Optional<Inlink> old = links.get(key);
            if (old.filter(Inlink::redirect).isPresent()
                || change.link.filter(Inlink::redirect).isPresent()) {
              stale.add(change.target);
            }
            if (!old.equals(change.link)) {
              change.link.ifPresentOrElse(link -> links.put(key, link), () -> links.remove(key));
              old.ifPresent(link -> tallies.add(change.source, change.target, link, -1));
              change.link.ifPresent(link -> tallies.add(change.source, change.target, link, 1));
            }
          });
    }
    tallies.store(tx, partition, stale::add);
    stale.forEach(target -> anchorsChanged.send(tx, target));
  }

  /** In order of key, which is the order in which a packed map is quickest to change. */
  private static Map<String, Change> newestByKey(List<LinkUpdate> updates) {
    Map<Url, List<Change>> byTarget = new HashMap<>();
    Consumer<Change> collect =
        change -> byTarget.computeIfAbsent(change.target, url -> new ArrayList<>()).add(change);
    // The sort is stable, so one source's updates stay in the order in which they were sent.
    for (LinkUpdate update :
        updates.stream().sorted(Comparator.comparing(LinkUpdate::source)).toList()) {
      for (Url target : update.withdrawn()) {
        collect.accept(new Change(update.source(), target, Optional.empty()));
      }
      for (Link link : update.present().links()) {
        Inlink inlink = new Inlink(update.present().redirect(), link.texts());
        collect.accept(new Change(update.source(), link.target(), Optional.of(inlink)));
      }
    }
    Map<String, Change> changes = new LinkedHashMap<>();
    byTarget.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(to -> to.getValue().forEach(c -> changes.put(Keys.link(c.target, c.source), c)));
    return changes;
  }
}
