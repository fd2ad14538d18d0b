package dev.perk.embedded;

import java.lang.reflect.Method;
import org.slf4j.LoggerFactory;

/**
 * HBase's servers take over SIGHUP to reload their settings, which would leave the process running
 * when its terminal is closed. This gives the signal back.
 */
final class HangUpSignal {
  private HangUpSignal() {}

  /** Returns the action that restores today's handler. Java has no supported API for it. */
  static Runnable save() {
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Method handle = signalType.getMethod("handle", signalType, handlerType);
      Object signal = signalType.getConstructor(String.class).newInstance("HUP");
      Object handler = handle.invoke(null, signal, handlerType.getField("SIG_DFL").get(null));
      Runnable restore =
          () -> {
            try {
              handle.invoke(null, signal, handler);
            } catch (ReflectiveOperationException e) {
              giveUp(e);
            }
          };
      restore.run();
      return restore;
    } catch (ReflectiveOperationException e) {
      return () -> giveUp(e);
    }
  }

  private static void giveUp(ReflectiveOperationException cause) {
    LoggerFactory.getLogger(HangUpSignal.class).debug("SIGHUP is left to HBase", cause);
  }
}
