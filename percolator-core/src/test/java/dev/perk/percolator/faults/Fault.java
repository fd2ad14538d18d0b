package dev.perk.percolator.faults;

import dev.perk.percolator.StoreUnavailableException;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Something that goes wrong with calls to HBase. */
@FunctionalInterface
public interface Fault {
  Fault NONE = (call, send) -> send.run();

  /** A process that has died, or has lost HBase, sends nothing. */
  Fault OUTAGE =
      (call, send) -> {
        throw timeout();
      };

  /** HBase's client sends a call again when its reply is lost, and returns the second answer. */
  Fault REPEAT =
      (call, send) -> {
        send.run();
        send.run();
      };

  Fault LOST_REPLY =
      (call, send) -> {
        send.run();
        throw timeout();
      };

  /** Sends the call any number of times. The caller gets the last answer. */
  void strike(Call call, Runnable send);

  /** This fault, on the matching calls only. */
  default Fault on(Predicate<Call> which) {
    return (call, send) -> (which.test(call) ? this : NONE).strike(call, send);
  }

  /** This fault, on the first matching call only. */
  default Fault once(Predicate<Call> which) {
    AtomicBoolean struck = new AtomicBoolean();
    return on(call -> which.test(call) && !struck.getAndSet(true));
  }

  static StoreUnavailableException timeout() {
    return new StoreUnavailableException("HBase did not answer.", new IOException("injected"));
  }
}
