package dev.perk.observers.fetch;

import dev.perk.percolator.MiniCluster;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests that share one crawl, each with sites of its own, which it takes out again. */
abstract class CrawlTestBase {
  static final String NAMESPACE = MiniCluster.newNamespace();
  static final CrawlRig rig = new CrawlRig(NAMESPACE);

  private final List<Site> sites = new ArrayList<>();
  final Site site = newSite();

  Site newSite() {
    return keep(new Site());
  }

  Site keep(Site made) {
    sites.add(made);
    return made;
  }

  @BeforeEach
  void startWithoutDelay() {
    rig.follow(CrawlRig.NO_DELAY);
  }

  @AfterEach
  void takeTheSitesOut() {
    rig.congested.set(false);
    rig.control.resume();
    rig.control.remove(sites.stream().map(each -> each.url("/")).toList(), true);
    sites.forEach(Site::close);
    rig.awaitIdle();
  }
}
