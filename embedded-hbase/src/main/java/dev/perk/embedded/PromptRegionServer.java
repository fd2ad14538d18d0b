package dev.perk.embedded;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegionServerStatusProtos.RegionServerStartupResponse;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/**
 * HBase's region server, sending its first report at once. The master gives it no region until
 * then, and a shorter interval between all reports would keep an idle process busy.
 */
final class PromptRegionServer extends HRegionServer {
  PromptRegionServer(Configuration conf) throws IOException {
    super(conf);
  }

  @Override
  protected void handleReportForDutyResponse(RegionServerStartupResponse response)
      throws IOException {
    super.handleReportForDutyResponse(response);
    long now = EnvironmentEdgeManager.currentTime();
    tryRegionServerReport(now, now);
  }
}
