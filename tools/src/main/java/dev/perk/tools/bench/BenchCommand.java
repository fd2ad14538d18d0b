package dev.perk.tools.bench;

import dev.perk.tools.bench.bulk.BulkBench;
import dev.perk.tools.bench.crawl.HostsBench;
import dev.perk.tools.bench.crawl.RevisitsBench;
import dev.perk.tools.bench.duplicates.DuplicatesBench;
import dev.perk.tools.bench.faults.FaultsBench;
import dev.perk.tools.bench.faults.KillsBench;
import dev.perk.tools.bench.freshness.FreshnessBench;
import dev.perk.tools.bench.freshness.SoakBench;
import dev.perk.tools.bench.scale.CopiesBench;
import dev.perk.tools.bench.scale.ScaleBench;
import dev.perk.tools.bench.search.RankingBench;
import dev.perk.tools.bench.search.SearchBench;
import dev.perk.tools.bench.transactions.TransactionsBench;
import picocli.CommandLine.Command;

/** The list of benchmarks. */
@Command(
    name = "bench",
    description = "Runs a benchmark, on temporary data of its own.",
    synopsisSubcommandLabel = "NAME",
    subcommands = {
      BulkBench.class,
      CopiesBench.class,
      DuplicatesBench.class,
      FaultsBench.class,
      FreshnessBench.class,
      HostsBench.class,
      KillsBench.class,
      RankingBench.class,
      RevisitsBench.class,
      ScaleBench.class,
      SearchBench.class,
      SoakBench.class,
      TransactionsBench.class,
    })
public final class BenchCommand {}
