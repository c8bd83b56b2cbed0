package io.rdmamap.json;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.rdmamap.netlink.CmAddress;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.ConnectionState;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.Owner;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.PortSpace;
import io.rdmamap.netlink.QpState;
import io.rdmamap.netlink.QpType;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import io.rdmamap.netlink.Resources;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Connections, queues and memory regions, singly and in listings. */
final class NetlinkForms {
  /** The key that holds a listing's entries says which kind they are. */
  private record Kind<T>(String key, Class<T> type) {
    Keys write(Listing<?> listing) {
      return Keys.of(key, listing.entries())
          .and("completeDevices", listing.completeDevices())
          .and("problems", listing.problems());
    }

    Listing<T> read(Field json) {
      return new Listing<>(
          json.get(key).required().list(type),
          ImmutableSet.copyOf(json.get("completeDevices").list(Field::text)),
          json.problems());
    }
  }

  private static final Kind<Connection> IDS = new Kind<>("connections", Connection.class);
  private static final Kind<QueuePair> QPS = new Kind<>("queuePairs", QueuePair.class);
  private static final Kind<CompletionQueue> CQS =
      new Kind<>("completionQueues", CompletionQueue.class);
  private static final Kind<MemoryRegion> MRS = new Kind<>("memoryRegions", MemoryRegion.class);
  private static final List<Kind<?>> KINDS = List.of(IDS, QPS, CQS, MRS);

  private NetlinkForms() {}

  static void addTo(Forms forms) {
    forms.text(CmAddress.class, CmAddress::parse);
    code(forms, ConnectionState.class, ConnectionState.known(), ConnectionState::of);
    code(forms, PortSpace.class, PortSpace.known(), PortSpace::of);
    code(forms, QpType.class, QpType.known(), QpType::of);
    code(forms, QpState.class, QpState.known(), QpState::of);
    forms.add(Owner.class, NetlinkForms::owner, NetlinkForms::readOwner);
    forms.add(
        owned(Connection.class, Connection::owner)
            .custom(
                "device",
                id -> Keys.of("device", id.device()).and("devices", List.of(id.device())),
                NetlinkForms::readDevice));
    forms.add(
        owned(QueuePair.class, QueuePair::owner)
            .rename("number", "qpNumber")
            .rename("remoteNumber", "remoteQpNumber"));
    forms.add(owned(CompletionQueue.class, CompletionQueue::owner));
    forms.add(owned(MemoryRegion.class, MemoryRegion::owner));
    forms.add(
        new Shape<>(OwnerTotals.class)
            .custom(
                "owner",
                totals -> owner(totals.owner()).without("threadId"),
                NetlinkForms::readOwner));
    forms.add(new Shape<>(ResourceCounts.class).rename("byKind", "counts"));
    forms.add(Listing.class, NetlinkForms::listing, NetlinkForms::readListing);
    forms.add(Resources.class, NetlinkForms::resources, NetlinkForms::readResources);
  }

  private static <T> Shape<T> owned(Class<T> type, Function<T, Owner> owner) {
    return new Shape<>(type)
        .custom("owner", owner.andThen(NetlinkForms::owner), NetlinkForms::readOwner);
  }

  private static <T> void code(Forms forms, Class<T> type, List<T> known, IntFunction<T> byCode) {
    forms.add(
        type,
        Object::toString,
        json -> {
          String name = json.text();
          return name.matches("UNKNOWN_[0-9]{1,10}")
              ? byCode.apply(Integer.parseInt(name.substring("UNKNOWN_".length())))
              : json.oneOf(known);
        });
  }

  private static String readDevice(Field connection) {
    checkArgument(
        connection.get("device").isPresent() || !connection.get("devices").isPresent(),
        "it is a merged listener; write it without --merge");
    return connection.get("device").text();
  }

  private static Keys owner(Owner owner) {
    return Keys.of("pid", owner.pid())
        .and("threadId", owner.threadId())
        .and("command", owner.command())
        .and("kernelModule", owner.kernelModule());
  }

  private static Owner readOwner(Field json) {
    if (!json.get("pid").isPresent()) {
      return json.get("kernelModule")
          .optional(name -> Owner.kernel(name.text()))
          .orElse(Owner.unknown());
    }
    int pid = json.get("pid").integer();
    return json.get("command")
        .optional(command -> Owner.process(pid, command.text()))
        .orElse(Owner.process(pid))
        .withThread(json.get("threadId").optionalInt().orElse(pid));
  }

  /** An empty listing does not know its kind, and is written as one of connections. */
  private static Keys listing(Listing<?> listing) {
    for (Kind<?> kind : KINDS) {
      if (listing.entries().stream().allMatch(kind.type::isInstance)) {
        return kind.write(listing);
      }
    }
    throw new IllegalArgumentException(
        "a listing of totals or counts has no JSON form; write the Resources instead");
  }

  private static Listing<?> readListing(Field json) {
    List<Kind<?>> present = KINDS.stream().filter(kind -> json.get(kind.key).isPresent()).toList();
    checkArgument(
        present.size() == 1,
        "expected exactly one of the keys %s",
        Lists.transform(KINDS, Kind::key));
    return present.get(0).read(json);
  }

  private static Keys resources(Resources all) {
    return Keys.of(
        "listings",
        List.of(
            IDS.write(all.connections()),
            QPS.write(all.queuePairs()),
            CQS.write(all.completionQueues()),
            MRS.write(all.memoryRegions())));
  }

  private static Resources readResources(Field json) {
    List<Field> all = json.get("listings").required().list(listing -> listing);
    checkArgument(all.size() >= KINDS.size(), "expected %s listings", KINDS.size());
    return new Resources(
        IDS.read(all.get(0)), QPS.read(all.get(1)), CQS.read(all.get(2)), MRS.read(all.get(3)));
  }
}
