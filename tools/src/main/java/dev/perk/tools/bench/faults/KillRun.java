package dev.perk.tools.bench.faults;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Kills an embedded Perk again and again, on one folder. */
final class KillRun {
  private static final double FIRST_GUESS_OF_START_SECONDS = 6;
  private static final int LONGEST_WORK_MILLIS = 3_000;

  /** {@code startSeconds} are those of the starts that followed a kill and were left to finish. */
  record Result(
      int kills,
      int duringStartUp,
      double seconds,
      List<Double> startSeconds,
      Ending end,
      List<String> problems) {}

  private KillRun() {}

  static Result of(long seed, int kills, int pages, PrintWriter progress)
      throws IOException, InterruptedException {
    try (Trial trial = new Trial(pages, progress)) {
      PerkChild perk = PerkChild.of("perk", trial.folder(), trial.crawlOptions());
      try (Child child = perk.child()) {
        Pushes pushes = new Pushes(trial.web, perk.client());
        List<Double> starts = new ArrayList<>();
        int early = 0;
        try (Repeater unused = pushes.steadily()) {
          Random random = new Random(seed);
          for (int kill = 0; kill < kills; kill++) {
            early +=
                runAndKill(child, kill == 0 || random.nextInt(3) == 0, random, starts, trial)
                    ? 1
                    : 0;
          }
          starts.add(startUp(child));
        }
        Ending end = Ending.of(perk.client(), pushes, trial.problems);
        if (child.failedStarts() > 0) {
          trial.problems.add(child.failedStarts() + " starts failed.");
        }
        return new Result(kills, early, trial.finish(), starts, end, List.copyOf(trial.problems));
      }
    }
  }

  /** Returns whether it was still starting. */
  private static boolean runAndKill(
      Child child, boolean early, Random random, List<Double> starts, Trial trial)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    if (early) {
      double usual =
          starts.isEmpty() ? FIRST_GUESS_OF_START_SECONDS : starts.get(starts.size() - 1);
      child.start();
      Thread.sleep((long) (random.nextDouble() * usual * 1000));
    } else {
      starts.add(startUp(child));
      Thread.sleep(random.nextInt(LONGEST_WORK_MILLIS));
    }
    boolean starting = !child.isServing();
    if (!child.isAlive()) {
      trial.problems.add("Perk ended by itself.");
    }
    child.kill();
    trial.say(
        "Killed after %s s, while %s"
            .formatted(Trial.secondsSince(began), starting ? "starting" : "serving"));
    return starting;
  }

  private static double startUp(Child child) throws IOException, InterruptedException {
    long began = System.nanoTime();
    child.start();
    child.awaitServing();
    return Trial.secondsSince(began);
  }
}
