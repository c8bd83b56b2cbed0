package io.rdmamap.device;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;

/** A port's P_Key table. */
@AutoValue
public abstract class PartitionTable {
  PartitionTable() {}

  /** Returns a table with these slots in use. */
  public static PartitionTable of(Iterable<PartitionKey> keys, Iterable<Problem> problems) {
    return new AutoValue_PartitionTable(ImmutableList.copyOf(keys), ImmutableList.copyOf(problems));
  }

  /** The slots in use, by index. An iWARP port has none. */
  public abstract ImmutableList<PartitionKey> keys();

  /** The slots that could not be read. */
  public abstract ImmutableList<Problem> problems();
}
