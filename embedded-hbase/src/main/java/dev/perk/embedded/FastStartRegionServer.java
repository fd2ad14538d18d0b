package dev.perk.embedded;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.RSRpcServices;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegionServerStatusProtos.RegionServerStartupResponse;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.jspecify.annotations.Nullable;

/**
 * HBase's region server, sending its first report at once. The master gives it no region until
 * then, and a shorter interval between all reports would keep an idle process busy.
 */
final class FastStartRegionServer extends HRegionServer {
  // Null while HBase's constructor runs, which may abort too.
  private final @Nullable AbortCause abortCause;

  FastStartRegionServer(Configuration conf, AbortCause abortCause) throws IOException {
    super(conf);
    this.abortCause = abortCause;
  }

  @Override
  public void abort(String reason, @Nullable Throwable cause) {
    if (abortCause != null) {
      abortCause.note(reason, cause);
    }
    super.abort(reason, cause);
  }

  @Override
  protected RSRpcServices createRpcServices() throws IOException {
    return new MobAwareRpcServices(this);
  }

  @Override
  protected void handleReportForDutyResponse(RegionServerStartupResponse response)
      throws IOException {
    super.handleReportForDutyResponse(response);
    long now = EnvironmentEdgeManager.currentTime();
    tryRegionServerReport(now, now);
  }
}
