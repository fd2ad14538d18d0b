package dev.perk.embedded;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.regionserver.RSRpcServices;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.RegionLoad;
import org.apache.hbase.thirdparty.com.google.protobuf.RpcController;
import org.apache.hbase.thirdparty.com.google.protobuf.ServiceException;

/** The region server's calls, allowing for the MOB files that a major compaction rewrites too. */
final class MobAwareRpcServices extends RSRpcServices {
  private final HRegionServer server;

  MobAwareRpcServices(HRegionServer server) throws IOException {
    super(server);
    this.server = server;
  }

  /** Each region gets an equal share, since clients judge a compaction's cost by their sizes. */
  @Override
  public GetRegionLoadResponse getRegionLoad(RpcController call, GetRegionLoadRequest request)
      throws ServiceException {
    GetRegionLoadResponse.Builder response = super.getRegionLoad(call, request).toBuilder();
    try {
      long bytes =
          request.hasTableName() ? mobBytes(ProtobufUtil.toTableName(request.getTableName())) : 0;
      for (RegionLoad.Builder region : response.getRegionLoadsBuilderList()) {
        long share = bytes / response.getRegionLoadsCount();
        region.setStorefileSizeMB(region.getStorefileSizeMB() + (int) (share >> 20));
      }
      return response.build();
    } catch (IOException e) {
      throw new ServiceException(e);
    }
  }

  /** No split bounds the MOB files, and a copy that filled the disk would hold up every write. */
  @Override
  public CompactRegionResponse compactRegion(RpcController call, CompactRegionRequest request)
      throws ServiceException {
    try {
      TableName table = getRegion(request.getRegion()).getRegionInfo().getTable();
      DiskSpaceGuard disk =
          DiskSpaceGuard.around(new File(server.getConfiguration().get(WriteBarrier.FOLDER)));
      for (MobFiles files : MobFiles.of(server, table)) {
        boolean isAsked =
            !request.hasFamily()
                || Arrays.equals(request.getFamily().toByteArray(), files.family());
        if (isAsked && !disk.hasRoomFor(files.bytes())) {
          throw new DoNotRetryIOException(
              "The disk has no room for a copy of the large values of " + table + ".");
        }
      }
    } catch (IOException e) {
      throw new ServiceException(e);
    }
    return super.compactRegion(call, request);
  }

  private long mobBytes(TableName table) throws IOException {
    long bytes = 0;
    for (MobFiles files : MobFiles.of(server, table)) {
      bytes += files.bytes();
    }
    return bytes;
  }
}
