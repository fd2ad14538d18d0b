package dev.perk.oracle;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls listeners on a thread of their own, so that a slow one holds up no timestamp. */
final class Inbox {
  private static final Logger log = LoggerFactory.getLogger(Inbox.class);
  static final int CAPACITY = 1_024;

  private final List<OracleClient.Listener> listeners = new CopyOnWriteArrayList<>();
  private final AtomicBoolean missedIsQueued = new AtomicBoolean();
  private final ThreadPoolExecutor calls =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          SECONDS,
          new LinkedBlockingQueue<>(),
          new DefaultThreadFactory("oracle-listener", true),
          new ThreadPoolExecutor.DiscardPolicy());

  void add(OracleClient.Listener listener) {
    listeners.add(listener);
  }

  void received(byte[] message) {
    if (calls.getQueue().size() >= CAPACITY) {
      missed();
    } else if (!listeners.isEmpty()) {
      calls.execute(() -> tell(listener -> listener.received(message)));
    }
  }

  void missed() {
    if (!listeners.isEmpty() && !missedIsQueued.getAndSet(true)) {
      calls.execute(
          () -> {
            missedIsQueued.set(false);
            tell(OracleClient.Listener::missed);
          });
    }
  }

  void close() {
    calls.shutdownNow();
  }

  private void tell(Consumer<OracleClient.Listener> call) {
    for (OracleClient.Listener listener : listeners) {
      try {
        call.accept(listener);
      } catch (RuntimeException e) {
        log.warn("A broadcast listener failed", e);
      }
    }
  }
}
