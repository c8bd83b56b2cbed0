package io.rdmamap.internal.counter;

import io.rdmamap.counter.CounterGroup;
import io.rdmamap.counter.CounterInfo;
import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.CounterSet;
import io.rdmamap.counter.CounterSource;
import io.rdmamap.counter.PortCounters;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortRole;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.internal.device.PortRoles;
import io.rdmamap.internal.fs.Dir;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the selected counters of one port. */
final class PortReader {
  private final PortId id;
  private final PortRole role;
  private final boolean countedByParent;
  private final List<GroupReader> groups = new ArrayList<>();
  private final List<CounterSet> sets = new ArrayList<>();
  private final LinkReader link;
  private final @Nullable SourceMerger merger;
  private final @Nullable DirectReader direct;

  /** Creates a reader; {@code oldCm} is the port's folder in the layout before Linux 5.2. */
  PortReader(
      Sampling request,
      RdmaDevice device,
      PortRoles roles,
      PortId id,
      Dir dir,
      @Nullable Dir oldCm,
      OpenFiles files) {
    CounterSelection selection = request.selection().forPort(id);
    List<String> entries = files.list(dir);
    List<GroupReader.Contents> listings = new ArrayList<>();
    List<CounterInfo> available = new ArrayList<>();
    for (CounterGroup group : CounterGroup.values()) {
      Dir holder =
          entries.contains(group.folder()) ? dir : group.isConnectionManager() ? oldCm : null;
      Dir folder =
          holder == null || !selection.mayInclude(group) ? null : holder.child(group.folder());
      if (folder != null) {
        GroupReader.Contents listing =
            GroupReader.Contents.of(group, folder, device.driver().orElse(null), files);
        listings.add(listing);
        available.addAll(listing.infos());
      }
    }
    List<CounterInfo> selected = selection.select(available);
    for (GroupReader.Contents listing : listings) {
      groups.add(new GroupReader(listing, selected, dir, files));
    }
    groups.removeIf(GroupReader::isIdle);

    this.id = id;
    role = roles.role(id.number(), dir);
    countedByParent = roles.isCountedByParent(dir);
    PortCapacity capacity = new PortCapacity(request.ticker(), roles, role, id.number(), dir);
    link = new LinkReader(dir, entries, selection.includesPortState(), capacity, files);
    direct = DirectReader.of(request, device, id, role, dir, groups, files);

    CounterSource source = request.source();
    boolean shown =
        entries.contains(CounterGroup.HARDWARE.folder()) || entries.contains("counters");
    boolean satisfied =
        (selection.isTrafficOnly() && !selected.isEmpty())
            || (shown && source != null && source.isFallback());
    merger =
        source != null && selection.mayInclude(CounterGroup.HARDWARE) && !satisfied
            ? new SourceMerger(source, selection, device, id.number(), dir)
            : null;
  }

  PortCounters read(ByteBuffer scratch, long now) {
    sets.clear();
    for (int i = 0; i < groups.size(); i++) {
      GroupReader group = groups.get(i);
      sets.add(direct == null ? group.read(scratch, now) : direct.read(group, scratch, now));
    }
    link.read(scratch, now, direct != null && direct.isSteady());
    CounterSet answer = direct == null ? null : direct.sourceAnswer();
    return link.port(id, role, countedByParent, merger == null ? sets : merger.merge(sets, answer));
  }
}
