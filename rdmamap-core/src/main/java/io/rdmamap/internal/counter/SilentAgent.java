package io.rdmamap.internal.counter;

import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.Reading;
import io.rdmamap.internal.failure.Failures;
import io.rdmamap.internal.fs.Dir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Recognises a port whose driver never answers the query behind the error files of {@code
 * counters/}: qedr, and the functions that manage an NVSwitch. The kernel turns every missing
 * answer into EINVAL, so what tells this from a fault is that all those files fail while the port's
 * state can be read. Dead firmware fails that too.
 */
record SilentAgent(Dir port, GroupReader.Contents listing) {
  static final Reading UNSUPPORTED =
      Reading.unavailable(Reading.Reason.UNSUPPORTED, "unsupported: the driver does not answer");

  /** In a locale that translates the system's errors this is false, and the read has failed. */
  static boolean isSilence(IOException e) {
    return Failures.describe(e).equals("Invalid argument");
  }

  static boolean isOfErrorQuery(CounterInfo info) {
    return info.symptom().isPresent();
  }

  /** Reads as few of the files that were not selected as it takes to tell. */
  boolean isConfirmed(List<CounterInfo> selected, Set<String> silent) {
    List<String> untried = new ArrayList<>();
    int files = 0;
    for (CounterInfo info : listing.infos()) {
      if (isOfErrorQuery(info)) {
        files++;
        if (!selected.contains(info)) {
          untried.add(info.name());
        } else if (!silent.contains(info.name())) {
          return false;
        }
      }
    }
    return files > 1 && stateReads() && untried.stream().allMatch(this::isSilent);
  }

  private boolean isSilent(String name) {
    try {
      listing.dir().attribute(name).text();
      return false;
    } catch (IOException e) {
      return isSilence(e);
    }
  }

  private boolean stateReads() {
    try {
      port.attribute("state").text();
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
