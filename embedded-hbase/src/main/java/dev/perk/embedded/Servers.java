package dev.perk.embedded;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.Threads;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.jspecify.annotations.Nullable;

/**
 * One master and one region server, each on its thread. HBase's {@code LocalHBaseCluster} does the
 * same, but builds them one after the other, and waits out its timeout when one has died.
 */
final class Servers {
  private static final Duration MAX_START = Duration.ofMinutes(10);
  private static final Duration MAX_STOP = Duration.ofMinutes(2);

  private final AbortCause abortCause = new AbortCause();
  private @Nullable FastStartMaster master;
  private @Nullable HRegionServer regionServer;

  /** Returns when every table is online. Call {@link #stop} even if this fails. */
  void start(Configuration conf) throws IOException {
    // Lets servers that come later in this JVM register their metrics under the same names.
    DefaultMetricsSystem.setMiniClusterMode(true);
    formatWithAsciiDigits();
    Runnable restoreHangUp = HangUpSignal.save();
    try {
      master = new FastStartMaster(new Configuration(conf), abortCause);
      master.start();
      regionServer = new FastStartRegionServer(new Configuration(conf), abortCause);
    } finally {
      restoreHangUp.run();
    }
    await(master::acceptsRegionServers);
    regionServer.start();
    await(master::hasAllTablesOnline);
  }

  /** HBase names some files by formatting numbers and dates, and can read no other digits. */
  private static void formatWithAsciiDigits() {
    Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    if (DecimalFormatSymbols.getInstance(locale).getZeroDigit() != '0') {
      Locale.setDefault(
          Locale.Category.FORMAT,
          new Locale.Builder().setLocale(locale).setUnicodeLocaleKeyword("nu", "latn").build());
    }
  }

  /** Call it once, after {@link #start}. */
  SpentFiles startCleaning(Path root) {
    MobCleaner mob =
        new MobCleaner(Objects.requireNonNull(master), Objects.requireNonNull(regionServer));
    regionServer.getChoreService().scheduleChore(mob);
    return new SpentFiles(master, regionServer, mob, root);
  }

  /** Call it after {@link #start}. */
  LocalCalls localCalls() {
    return new LocalCalls(Objects.requireNonNull(regionServer));
  }

  /** Why a server has ended, if one has. */
  Optional<String> failure() {
    return abortCause
        .get()
        .or(
            () ->
                hasFailed(master) || hasFailed(regionServer)
                    ? Optional.of("A server has ended, and the log says why")
                    : Optional.empty());
  }

  /** Flushes every table, so that the next start has no log to replay. */
  void stop() throws IOException {
    if (failure().isPresent()) {
      // An orderly stop would wait for the server that has gone.
      abort(regionServer);
      abort(master);
    } else if (master != null) {
      master.shutdown();
    }
    stopAndWait(regionServer);
    stopAndWait(master);
  }

  private static void abort(@Nullable HRegionServer server) {
    if (server != null && server.isAlive()) {
      server.abort("The other server has ended", null);
    }
  }

  private static void stopAndWait(@Nullable HRegionServer server) throws IOException {
    if (server == null) {
      return;
    }
    server.stop("Closed by its owner");
    if (server.getState() == Thread.State.NEW) {
      // Only its thread would free what its constructor took.
      server.getRpcServer().stop();
      server.getZooKeeper().close();
      server.getChoreService().shutdown();
    }
    Threads.shutdown(server, MAX_STOP.toMillis());
    if (server.isAlive()) {
      throw new IOException("HBase did not stop in " + MAX_STOP.toMinutes() + " minutes.");
    }
  }

  private void await(BooleanSupplier condition) throws IOException {
    // Counting polls, unlike reading a clock, does not count a pause of the whole process.
    for (long polls = MAX_START.toMillis() / FastStartMaster.POLL_MILLIS; polls > 0; polls--) {
      Optional<String> failure = failure();
      if (failure.isPresent()) {
        throw new IOException("HBase stopped while starting: " + failure.get() + ".");
      }
      if (condition.getAsBoolean()) {
        return;
      }
      try {
        Thread.sleep(FastStartMaster.POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while HBase was starting.");
      }
    }
    throw new IOException("HBase did not bring its tables online; its log has the cause.");
  }

  private static boolean hasFailed(@Nullable HRegionServer server) {
    return server != null && (server.isStopped() || server.isAborted());
  }
}
