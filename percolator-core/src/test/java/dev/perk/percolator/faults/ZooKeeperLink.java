package dev.perk.percolator.faults;

import dev.perk.percolator.MiniCluster;
import dev.perk.percolator.PercolatorBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A loopback relay to the mini cluster's ZooKeeper. Cut for long enough, it ends a session. */
public final class ZooKeeperLink implements AutoCloseable {
  /** The shortest session that the mini cluster grants is a second. */
  public static final Duration SESSION_TIMEOUT = Duration.ofMillis(1500);

  private final ServerSocket listener;
  private final List<Socket> sockets = new ArrayList<>();
  private boolean cut;

  public ZooKeeperLink() {
    try {
      listener = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            relay(listener.accept());
          }
        });
  }

  /** Makes the process reach ZooKeeper through this link, with a short session. */
  public PercolatorBuilder carry(PercolatorBuilder builder) {
    return builder.zooKeeper(address()).sessionTimeout(SESSION_TIMEOUT);
  }

  private String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private synchronized void relay(Socket client) throws IOException {
    if (cut) {
      client.close();
      return;
    }
    Socket server = new Socket(listener.getInetAddress(), MiniCluster.zooKeeperPort());
    sockets.addAll(List.of(client, server));
    copy(client, server);
    copy(server, client);
  }

  private static void copy(Socket from, Socket to) throws IOException {
    to.setTcpNoDelay(true);
    inBackground(
        () -> {
          try (to) {
            from.getInputStream().transferTo(to.getOutputStream());
          }
        });
  }

  private interface Relaying {
    void run() throws IOException;
  }

  private static void inBackground(Relaying work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how a relay ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  public synchronized void cut() {
    cut = true;
    try {
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    sockets.clear();
  }

  public synchronized void mend() {
    cut = false;
  }

  @Override
  public void close() {
    cut();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
