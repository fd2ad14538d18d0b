package dev.perk.percolator.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.perk.percolator.CommitUnknownException;
import dev.perk.percolator.ConflictException;
import dev.perk.percolator.Idle;
import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.Percolator;
import dev.perk.percolator.SnapshotTooOldException;
import dev.perk.percolator.StoreUnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/** Runs both workloads in several processes, with garbage collection, while things go wrong. */
final class Soak implements AutoCloseable {
  private static final int CLIENTS = 3;
  private static final int STEPS_THAT_SHOW_PROGRESS = 40;

  final String namespace = MiniCluster.newNamespace();
  private final List<Node> clients = new CopyOnWriteArrayList<>();
  private final AtomicLong steps = new AtomicLong();
  private final List<Future<?>> drivers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Node oracle = new Node(namespace, builder -> builder);
  private volatile boolean running;

  Soak() {
    for (int i = 0; i < CLIENTS; i++) {
      clients.add(newClient());
    }
    Bank.open(clients.get(0).percolator);
  }

  /** Lets each nemesis strike once, in the seed's order, and then checks everything. */
  String round(long seed) throws Exception {
    Random random = new Random(seed);
    AppendWorkload appends = new AppendWorkload("seed" + seed);
    running = true;
    for (int client = 0; client < CLIENTS; client++) {
      drive(client, new Random(random.nextLong()), appends::step);
      drive(client, new Random(random.nextLong()), Bank::step);
    }
    List<Nemesis> schedule = Arrays.asList(Nemesis.values());
    Collections.shuffle(schedule, random);
    for (Nemesis nemesis : schedule) {
      awaitProgress();
      nemesis.strike(this, random);
    }
    awaitProgress();
    running = false;
    for (Future<?> driver : drivers) {
      driver.get();
    }
    drivers.clear();

    Percolator auditor = oracle.percolator;
    assertThat(appends.check(auditor)).as("anomalies with seed %d", seed).isEmpty();
    Idle.await(auditor);
    Bank.audit(auditor);
    return "seed %d: %d steps in all, appends %s, after %s"
        .formatted(seed, steps.get(), appends.writersByEnding(), schedule);
  }

  private void drive(int client, Random random, BiConsumer<Percolator, Random> workload) {
    Runnable driver =
        () -> {
          while (running) {
            try {
              workload.accept(clients.get(client).percolator, random);
              steps.incrementAndGet();
            } catch (ConflictException | CommitUnknownException | SnapshotTooOldException e) {
              // The checks allow for each of these.
            } catch (StoreUnavailableException e) {
              LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
          }
        };
    drivers.add(threads.submit(driver));
  }

  /** Waits until the workloads have got somewhere, and fails if one of them has. */
  void awaitProgress() {
    keepGoingFor(Duration.ZERO);
  }

  void keepGoingFor(Duration duration) {
    long enough = steps.get() + STEPS_THAT_SHOW_PROGRESS;
    long end = System.nanoTime() + duration.toNanos();
    Idle.await(
        () -> {
          for (Future<?> driver : drivers) {
            if (driver.isDone()) {
              driver.get();
            }
          }
          return steps.get() >= enough && System.nanoTime() - end > 0;
        });
  }

  List<Node> clients() {
    return clients;
  }

  void replace(Node client) {
    clients.set(clients.indexOf(client), newClient());
  }

  /** Starts a standby, and returns the leader, which the caller must close. */
  Node relieveOracle() {
    Node leader = oracle;
    oracle = new Node(namespace, builder -> builder);
    return leader;
  }

  private Node newClient() {
    return new Node(namespace, builder -> builder.withoutOracle().observers(Bank.observers()));
  }

  @Override
  public void close() throws IOException {
    running = false;
    threads.shutdownNow();
    for (Node client : clients) {
      client.close();
    }
    oracle.close();
  }
}
