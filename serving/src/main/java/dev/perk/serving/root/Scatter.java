package dev.perk.serving.root;

import com.codahale.metrics.MetricRegistry;
import dev.perk.serving.replica.Replica;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One search's calls to the shards, in rounds. A failed call goes to the next replica at once, and
 * a slow one is raced. The replica that answered is asked first in the next round. The answer of
 * one that is catching up is used only if no other comes. For one thread.
 */
final class Scatter {
  private static final Logger LOG = LoggerFactory.getLogger(Scatter.class);

  /** What all searches share. */
  record Means(
      Executor executor, ReplicaChooser chooser, RootSettings settings, MetricRegistry metrics) {}

  private record Outcome<T>(Replica replica, @Nullable T answer, boolean behind) {}

  private final Means means;
  private final List<List<Replica>> lineUp;
  private final long deadline;
  private boolean partial;

  Scatter(Means means, List<List<Replica>> lineUp) {
    this.means = means;
    this.lineUp = lineUp;
    deadline = System.nanoTime() + means.settings().deadline().toNanos();
  }

  List<Integer> allShards() {
    return IntStream.range(0, lineUp.size()).boxed().toList();
  }

  /** Whether any shard has failed to answer, or has answered while catching up. */
  boolean partial() {
    return partial;
  }

  long millisLeft() {
    return TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
  }

  /**
   * The answers by shard, without those that did not come.
   *
   * @param share how much of the remaining time this round may take, so that one dead shard leaves
   *     time to finish with the others
   */
  <T> SortedMap<Integer, T> ask(
      Collection<Integer> shards, double share, Function<Replica, T> question) {
    long now = System.nanoTime();
    SortedMap<Integer, T> answers =
        new Round<>(question).run(shards, now + (long) ((deadline - now) * share));
    partial |= answers.size() < shards.size();
    return answers;
  }

  private final class Round<T> {
    private final Function<Replica, T> question;
    private final BlockingQueue<Outcome<T>> outcomes = new LinkedBlockingQueue<>();
    private final SortedMap<Integer, T> answers = new TreeMap<>();
    private final Map<Integer, Outcome<T>> fallbacks = new HashMap<>();
    private final Map<Integer, Integer> tried = new HashMap<>();
    private final List<Replica> awaited = new ArrayList<>();

    Round(Function<Replica, T> question) {
      this.question = question;
    }

    SortedMap<Integer, T> run(Collection<Integer> shards, long end) {
      shards.forEach(this::callNext);
      long patience = means.settings().hedgeAfter().toNanos();
      long hedgeAt = System.nanoTime() + patience;
      long lastChance = end - (end - System.nanoTime()) / 2;
      try {
        while (!awaited.isEmpty()) {
          long now = System.nanoTime();
          Outcome<T> outcome =
              outcomes.poll(Math.min(end - now, hedgeAt - now), TimeUnit.NANOSECONDS);
          if (outcome != null) {
            settle(outcome);
          } else if (System.nanoTime() - end >= 0) {
            awaited.forEach(late -> bench(late, "it missed the deadline"));
            break;
          } else {
            hedge(System.nanoTime() - lastChance >= 0);
            hedgeAt = System.nanoTime() + patience;
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      List.copyOf(fallbacks.values()).forEach(this::accept);
      return answers;
    }

    private void settle(Outcome<T> outcome) {
      int shard = outcome.replica().shard();
      if (!awaited.remove(outcome.replica())) {
        return;
      }
      if (outcome.answer() == null) {
        callNext(shard);
      } else if (outcome.behind() && !partial) {
        fallbacks.putIfAbsent(shard, outcome);
        callNext(shard);
      } else {
        accept(outcome);
        for (Replica rival : awaited) {
          // Else one that hangs would use up the hedges, and then hold searches to their deadline.
          if (rival.shard() == shard && means.chooser().lostRace(rival)) {
            bench(rival, "it keeps losing races");
          }
        }
        awaited.removeIf(rival -> rival.shard() == shard);
      }
    }

    private void accept(Outcome<T> outcome) {
      int shard = outcome.replica().shard();
      answers.put(shard, Objects.requireNonNull(outcome.answer()));
      fallbacks.remove(shard);
      partial |= outcome.behind();
      lineUp.get(shard).remove(outcome.replica());
      lineUp.get(shard).add(0, outcome.replica());
    }

    /** The ration gives way when the choice is between a hedge and a partial answer. */
    private void hedge(boolean lastChance) {
      for (int shard : awaited.stream().map(Replica::shard).distinct().toList()) {
        if (hasUntried(shard) && (means.chooser().mayHedge() || lastChance)) {
          means.metrics().counter("serving.root.hedges").inc();
          callNext(shard);
        }
      }
    }

    private boolean hasUntried(int shard) {
      return tried.getOrDefault(shard, 0) < lineUp.get(shard).size();
    }

    private void callNext(int shard) {
      if (!hasUntried(shard)) {
        return;
      }
      Replica replica = lineUp.get(shard).get(tried.merge(shard, 1, Integer::sum) - 1);
      awaited.add(replica);
      means.chooser().called();
      means.metrics().counter("serving.root.calls").inc();
      try {
        means.executor().execute(() -> call(replica));
      } catch (RejectedExecutionException full) {
        throw new OverloadedException();
      }
    }

    private void call(Replica replica) {
      T answer = null;
      boolean behind = false;
      try {
        // Before the question, since it may catch up after it has answered.
        behind = replica.isStillCatchingUp();
        answer = question.apply(replica);
        means.chooser().answered(replica);
      } catch (RuntimeException e) {
        bench(replica, e.toString());
      } finally {
        outcomes.add(new Outcome<>(replica, answer, behind));
      }
    }

    private void bench(Replica replica, String reason) {
      if (means.chooser().bench(replica)) {
        means.metrics().counter("serving.root.benchings").inc();
        LOG.warn("Passing over {} for a while: {}", replica.name(), reason);
      }
    }
  }
}
