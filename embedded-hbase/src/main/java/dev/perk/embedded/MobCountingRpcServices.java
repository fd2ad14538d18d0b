package dev.perk.embedded;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.RSRpcServices;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.RegionLoad;
import org.apache.hbase.thirdparty.com.google.protobuf.RpcController;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;

/**
 * Counts a table's MOB files in the sizes of its regions, in equal shares. Clients judge by those
 * what a major compaction would cost, and it rewrites the MOB files too.
 */
final class MobCountingRpcServices extends RSRpcServices {
  private final HRegionServer server;

  MobCountingRpcServices(HRegionServer server) throws IOException {
    super(server);
    this.server = server;
  }

  @Override
  public GetRegionLoadResponse getRegionLoad(RpcController call, GetRegionLoadRequest request)
      throws ServiceException {
    GetRegionLoadResponse.Builder response = super.getRegionLoad(call, request).toBuilder();
    long bytes = request.hasTableName() ? mobBytes(request) : 0;
    for (RegionLoad.Builder region : response.getRegionLoadsBuilderList()) {
      long share = bytes / response.getRegionLoadsCount();
      region.setStorefileSizeMB(region.getStorefileSizeMB() + (int) (share >> 20));
    }
    return response.build();
  }

  private long mobBytes(GetRegionLoadRequest request) throws ServiceException {
    try {
      long bytes = 0;
      for (MobFiles family :
          MobFiles.of(server, ProtobufUtil.toTableName(request.getTableName()))) {
        bytes += family.list().stream().mapToLong(FileStatus::getLen).sum();
      }
      return bytes;
    } catch (IOException e) {
      throw new ServiceException(e);
    }
  }
}
