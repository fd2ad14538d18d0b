package dev.perk.percolator.internal.store;

import com.google.protobuf.ByteString;
import dev.perk.percolator.internal.store.CellStore.Condition;
import dev.perk.percolator.internal.store.CellStore.Edit;
import dev.perk.schema.Family;
import dev.perk.schema.StateEncoding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.ColumnValue;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.ColumnValue.QualifierValue;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.DeleteType;
import org.apache.hadoop.hbase.protobuf.generated.ClientProtos.MutationProto.MutationType;
import org.apache.hadoop.hbase.protobuf.generated.ComparatorProtos;
import org.apache.hadoop.hbase.protobuf.generated.HBaseProtos.CompareType;
import org.apache.hadoop.hbase.protobuf.generated.HBaseProtos.TimeRange;
import org.apache.hadoop.hbase.protobuf.generated.MultiRowMutationProtos.MutateRowsRequest;

/** Builds the request of HBase's MultiRowMutationEndpoint, for which the client has no API. */
final class EndpointRequest {
  private static final ByteString STATE = ByteString.copyFrom(Family.STATE.bytes());
  private static final ComparatorProtos.Comparator NOTHING = comparator(new byte[0]);
  private static final ComparatorProtos.Comparator BELOW_LOCKS =
      comparator(StateEncoding.belowLocks());

  private record MutationKey(String row, boolean isPut) {}

  private EndpointRequest() {}

  static MutateRowsRequest of(List<Condition> conditions, List<Edit> edits) {
    MutateRowsRequest.Builder request = MutateRowsRequest.newBuilder();
    conditions.forEach(condition -> request.addCondition(condition(condition)));
    // The server's cost is mostly per mutation, so a row's edits share one.
    Map<MutationKey, MutationProto.Builder> mutations = new LinkedHashMap<>();
    for (Edit edit : edits) {
      mutations
          .computeIfAbsent(
              new MutationKey(edit.cell().row(), edit.action() == Edit.Action.PUT),
              key ->
                  MutationProto.newBuilder()
                      .setRow(ByteString.copyFromUtf8(key.row()))
                      .setMutateType(key.isPut() ? MutationType.PUT : MutationType.DELETE))
          .addColumnValue(columnValue(edit));
    }
    mutations.values().forEach(request::addMutationRequest);
    return request.build();
  }

  private static ColumnValue columnValue(Edit edit) {
    QualifierValue.Builder value =
        QualifierValue.newBuilder()
            .setQualifier(ByteString.copyFromUtf8(edit.cell().column()))
            .setTimestamp(edit.timestamp());
    switch (edit.action()) {
      case PUT -> value.setValue(ByteString.copyFrom(edit.value()));
      case DELETE_VERSION -> value.setDeleteType(DeleteType.DELETE_ONE_VERSION);
      case DELETE_UP_TO -> value.setDeleteType(DeleteType.DELETE_MULTIPLE_VERSIONS);
    }
    return ColumnValue.newBuilder()
        .setFamily(ByteString.copyFrom(edit.family().bytes()))
        .addQualifierValue(value)
        .build();
  }

  // HBase reads a comparison with the given bytes on the left and the stored ones on the right.
  private static ClientProtos.Condition condition(Condition condition) {
    ClientProtos.Condition.Builder proto =
        ClientProtos.Condition.newBuilder()
            .setRow(ByteString.copyFromUtf8(condition.cell().row()))
            .setFamily(STATE)
            .setQualifier(ByteString.copyFromUtf8(condition.cell().column()));
    long timestamp = condition.timestamp();
    switch (condition.test()) {
      case ABSENT -> proto.setCompareType(CompareType.EQUAL).setComparator(NOTHING);
      case SETTLED_BEFORE ->
          proto
              .setCompareType(CompareType.GREATER)
              .setComparator(comparator(StateEncoding.aboveSettledBefore(timestamp)));
      case LOCKED_AT ->
          proto
              .setCompareType(CompareType.LESS)
              .setComparator(BELOW_LOCKS)
              .setTimeRange(TimeRange.newBuilder().setFrom(timestamp).setTo(timestamp + 1));
    }
    return proto.build();
  }

  private static ComparatorProtos.Comparator comparator(byte[] bytes) {
    return ComparatorProtos.Comparator.newBuilder()
        .setName(BinaryComparator.class.getName())
        .setSerializedComparator(ByteString.copyFrom(new BinaryComparator(bytes).toByteArray()))
        .build();
  }
}
