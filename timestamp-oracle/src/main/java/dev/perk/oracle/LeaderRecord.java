package dev.perk.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.curator.utils.ZKPaths;

/**
 * What ZooKeeper holds, as one line of text.
 *
 * @param mark no timestamp above it has been issued
 * @param released whether the leader has stopped answering for good
 */
record LeaderRecord(long mark, boolean released, Address leader) {
  private static final Pattern FORMAT =
      Pattern.compile("v1 (\\d{1,19}) (held|released) (\\S+) (\\d{1,5}) (\\S+)");

  /** Where a server listens. The id tells it from a later server on the same port. */
  record Address(String host, int port, String id) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  static String path(String zkPath) {
    return ZKPaths.makePath(zkPath, "leader");
  }

  byte[] encode() {
    String state = released ? "released" : "held";
    return ("v1 " + mark + " " + state + " " + leader.host + " " + leader.port + " " + leader.id)
        .getBytes(UTF_8);
  }

  static LeaderRecord decode(byte[] data) throws IOException {
    Matcher fields = FORMAT.matcher(new String(data, UTF_8));
    if (!fields.matches()) {
      throw new IOException("its record in ZooKeeper is from a newer version, or another program");
    }
    return new LeaderRecord(
        Long.parseLong(fields.group(1)),
        fields.group(2).equals("released"),
        new Address(fields.group(3), Integer.parseInt(fields.group(4)), fields.group(5)));
  }
}
