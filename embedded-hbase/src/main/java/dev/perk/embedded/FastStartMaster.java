package dev.perk.embedded;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.master.RegionState;
import org.apache.hadoop.hbase.master.procedure.ServerCrashProcedure;
import org.apache.hadoop.hbase.util.Threads;
import org.jspecify.annotations.Nullable;

/**
 * HBase's master, without two waits at each restart that sleep for 1, 2, 4... seconds and have no
 * setting.
 */
final class FastStartMaster extends HMaster {
  static final long POLL_MILLIS = 10;

  // Null while HBase's constructor runs, which may abort too.
  private final @Nullable AbortCause abortCause;

  FastStartMaster(Configuration conf, AbortCause abortCause) throws IOException {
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

  /** HBase has no other list in which a server can tell any client what it has. */
  @Override
  public String[] getMasterCoprocessors() {
    return ObjectArrays.concat(super.getMasterCoprocessors(), MobCleaner.NAME);
  }

  @Override
  public boolean waitForMetaOnline() {
    return awaitOnline(List.of(RegionInfoBuilder.FIRST_META_REGIONINFO));
  }

  @Override
  public boolean waitForNamespaceOnline() {
    return awaitOnline(
        getAssignmentManager().getRegionStates().getRegionsOfTable(TableName.NAMESPACE_TABLE_NAME));
  }

  /** A region server that reports any sooner is turned away, and sleeps for seconds. */
  boolean acceptsRegionServers() {
    try {
      checkServiceStarted();
      return true;
    } catch (ServerNotRunningYetException e) {
      return false;
    }
  }

  boolean hasAllTablesOnline() {
    return isInitialized()
        && getMasterProcedureExecutor().getProcedures().stream()
            .noneMatch(step -> step instanceof ServerCrashProcedure && !step.isFinished())
        && !getAssignmentManager().hasRegionsInTransition();
  }

  private boolean awaitOnline(List<RegionInfo> regions) {
    while (!isStopped() && !regions.stream().allMatch(this::isOpen)) {
      Threads.sleep(POLL_MILLIS);
    }
    return !isStopped();
  }

  private boolean isOpen(RegionInfo region) {
    RegionState state = getAssignmentManager().getRegionStates().getRegionState(region);
    return state != null
        && state.isOpened()
        && getServerManager().isServerOnline(state.getServerName());
  }
}
