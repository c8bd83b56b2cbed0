package io.rdmamap.json.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.rdmamap.netlink.CompletionQueue;
import io.rdmamap.netlink.Connection;
import io.rdmamap.netlink.Listing;
import io.rdmamap.netlink.MemoryRegion;
import io.rdmamap.netlink.OwnerTotals;
import io.rdmamap.netlink.QueuePair;
import io.rdmamap.netlink.ResourceCounts;
import io.rdmamap.netlink.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What netlink listed. The key that holds the entries says which kind they are. */
final class ListingJson {
  private record Kind<T>(String key, Codec<T> entry) {
    ObjectNode write(Listing<?> listing) {
      return Json.object(
          key,
          Json.array(listing, entry::writeAs),
          "completeDevices",
          listing.completeDevices(),
          "problems",
          Json.problems(listing.problems()));
    }

    Listing<T> read(Field json) {
      return new Listing<>(
          ImmutableList.copyOf(json.get(key).required().list(requireNonNull(entry.reader()))),
          ImmutableSet.copyOf(json.get("completeDevices").list(Field::text)),
          ImmutableList.copyOf(Json.readProblems(json)));
    }
  }

  private static final Kind<Connection> CONNECTIONS =
      new Kind<>(
          "connections",
          new Codec<>(Connection.class, ResourcesJson::connection, ResourcesJson::readConnection));
  private static final Kind<QueuePair> QUEUE_PAIRS =
      new Kind<>(
          "queuePairs",
          new Codec<>(QueuePair.class, ResourcesJson::queuePair, ResourcesJson::readQueuePair));
  private static final Kind<CompletionQueue> COMPLETION_QUEUES =
      new Kind<>(
          "completionQueues",
          new Codec<>(
              CompletionQueue.class,
              ResourcesJson::completionQueue,
              ResourcesJson::readCompletionQueue));
  private static final Kind<MemoryRegion> MEMORY_REGIONS =
      new Kind<>(
          "memoryRegions",
          new Codec<>(
              MemoryRegion.class, ResourcesJson::memoryRegion, ResourcesJson::readMemoryRegion));

  /** In the order of the properties of {@link Resources}. */
  private static final List<Kind<?>> KINDS =
      List.of(CONNECTIONS, QUEUE_PAIRS, COMPLETION_QUEUES, MEMORY_REGIONS);

  private ListingJson() {}

  static List<Codec<?>> codecs() {
    List<Codec<?>> codecs = new ArrayList<>();
    codecs.add(new Codec<>(Listing.class, ListingJson::listing, ListingJson::readListing));
    codecs.add(new Codec<>(Resources.class, ListingJson::resources, ListingJson::readResources));
    codecs.add(new Codec<>(OwnerTotals.class, ResourcesJson::totals, null));
    codecs.add(new Codec<>(ResourceCounts.class, ResourcesJson::counts, null));
    KINDS.forEach(kind -> codecs.add(kind.entry));
    return codecs;
  }

  /** An empty listing does not know its kind, and is written as one of connections. */
  private static ObjectNode listing(Listing<?> listing) {
    for (Kind<?> kind : KINDS) {
      if (listing.entries().stream().allMatch(kind.entry.type()::isInstance)) {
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

  private static ObjectNode resources(Resources all) {
    List<Listing<?>> listings =
        List.of(all.connections(), all.queuePairs(), all.completionQueues(), all.memoryRegions());
    return Json.object(
        "listings",
        IntStream.range(0, KINDS.size())
            .mapToObj(i -> KINDS.get(i).write(listings.get(i)))
            .toList());
  }

  private static Resources readResources(Field json) {
    List<Field> listings = json.get("listings").required().list(listing -> listing);
    checkArgument(listings.size() >= KINDS.size(), "expected %s listings", KINDS.size());
    return new Resources(
        CONNECTIONS.read(listings.get(0)),
        QUEUE_PAIRS.read(listings.get(1)),
        COMPLETION_QUEUES.read(listings.get(2)),
        MEMORY_REGIONS.read(listings.get(3)));
  }
}
