package io.rdmamap.job;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaException;
import io.rdmamap.testkit.FakeHost;
import io.rdmamap.testkit.FakePort;
import io.rdmamap.testkit.ServerLayout;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs come and go, and hardware fails, on servers of every generated build. */
class LeasePropertyTest {
  static LongStream seeds() {
    return LongStream.range(0, Integer.getInteger("rdmamap.layouts", 8));
  }

  private static List<PciAddress> addresses(List<PciFunction> gpus) {
    return Lists.transform(gpus, PciFunction::address);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void sharesOfSingleGpusCoverTheRailsAndSayWhatTheyShare(long seed) {
    ServerLayout layout = ServerLayout.random(seed);
    try (FakeHost fake = layout.build()) {
      List<PciAddress> gpus = addresses(fake.host().gpus());
      List<Share> shares = gpus.stream().map(gpu -> Share.of(fake.host(), List.of(gpu))).toList();
      Multiset<PortId> users = HashMultiset.create();
      shares.forEach(share -> users.addAll(share.ports()));

      assertThat(users.elementSet()).containsExactlyElementsIn(layout.rails());
      for (Share share : shares) {
        assertThat(share.sharedPorts())
            .isEqualTo(share.ports().stream().filter(port -> users.count(port) > 1).toList());
      }
      assertThat(Share.of(fake.host(), gpus).ports()).containsExactlyElementsIn(layout.rails());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void leasesStayApartOnWorkingHardwareAndCountTheirPorts(long seed) {
    ServerLayout layout = ServerLayout.random(seed);
    Random random = new Random(seed);
    try (FakeHost fake = layout.build()) {
      List<PciAddress> gpus = addresses(fake.host().gpus());
      boolean broadcom =
          fake.port(layout.rails().get(0).device(), 1).hwCounters().containsKey("missing_resp");
      String error = broadcom ? "missing_resp" : "symbol_error";
      Set<PciAddress> gone = new HashSet<>();
      Set<PortId> dead = new HashSet<>();
      Map<String, Long> errors = new HashMap<>();
      Set<String> haveShared = new HashSet<>();
      Allocator allocator = Allocator.of(fake.host());

      for (int step = 0; step < 30; step++) {
        List<Lease> open = allocator.leases();
        PortId rail = layout.rails().get(random.nextInt(layout.rails().size()));
        FakePort port = fake.port(rail.device(), 1);
        PciAddress gpu = gpus.get(random.nextInt(gpus.size()));
        String context = layout + ", step " + step;
        switch (random.nextInt(9)) {
          case 0, 1, 2 -> {
            Set<PciAddress> free = new HashSet<>(Sets.difference(Set.copyOf(gpus), gone));
            open.forEach(lease -> free.removeAll(addresses(lease.gpus())));
            int count = 1 + random.nextInt(3);
            if (count > free.size() || dead.containsAll(layout.rails())) {
              Allocator asked = allocator;
              assertThrows(RdmaException.class, () -> asked.acquire(count), context);
              break;
            }
            Lease lease = allocator.acquire(count);
            assertWithMessage(context).that(lease.gpus()).hasSize(count);
            assertWithMessage(context)
                .that(free)
                .containsAtLeastElementsIn(addresses(lease.gpus()));
            assertWithMessage(context).that(lease.ports()).isNotEmpty();
            assertWithMessage(context)
                .that(Sets.difference(Set.copyOf(layout.rails()), dead))
                .containsAtLeastElementsIn(lease.ports());
            errors.put(lease.id(), 0L);
            open.stream()
                .filter(other -> !Collections.disjoint(other.ports(), lease.ports()))
                .forEach(other -> haveShared.addAll(List.of(other.id(), lease.id())));
          }
          case 3 -> open.stream().skip(random.nextInt(2)).findFirst().ifPresent(Lease::close);
          case 4 -> {
            Consumer<FakePort> change =
                dead.add(rail) || !dead.remove(rail) ? FakePort::linkDown : FakePort::linkUp;
            change.accept(port);
          }
          case 5 -> {
            Consumer<PciAddress> change =
                gone.add(gpu) || !gone.remove(gpu) ? fake::unplugGpu : fake::replugGpu;
            change.accept(gpu);
          }
          case 6 -> port.resetCounters();
          case 7 -> {
            port.advanceCounter(error, step);
            for (Lease lease : open) {
              errors.merge(lease.id(), lease.ports().contains(rail) ? (long) step : 0, Long::sum);
            }
          }
          default -> {
            List<String> saved = open.stream().map(Lease::save).toList();
            open.forEach(Lease::close);
            allocator = Allocator.of(fake.host());
            saved.forEach(allocator::restore);
          }
        }
        for (Lease lease : allocator.leases()) {
          Usage usage = lease.usage();
          assertWithMessage(context)
              .that(usage.errors().getOrDefault(error, 0L))
              .isEqualTo(errors.get(lease.id()));
          assertWithMessage(context)
              .that(usage.sharedPorts().isEmpty())
              .isNotEqualTo(haveShared.contains(lease.id()));
        }
      }
    }
  }
}
