package io.rdmamap.job;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PciFunction;
import io.rdmamap.device.PortId;
import java.util.OptionalInt;
import java.util.function.Function;

/** A share in a saved lease. It is kept whole, since names may lead to other hardware by then. */
final class SavedShare {
  private SavedShare() {}

  static void write(Share share, Saved saved) {
    saved.putList("gpus", Lists.transform(share.gpus(), PciFunction::address));
    saved.putList("ports", share.ports());
    share.variables().forEach(saved.under("variable")::put);
    saved.putList("nodes", Lists.transform(share.deviceNodes(), CharDevice::name));
    for (CharDevice node : share.deviceNodes()) {
      Saved own = saved.under("node/" + node.name());
      own.put("kind", node.kind());
      own.putList("major", node.major().stream().boxed().toList());
      own.putList("minor", node.minor().stream().boxed().toList());
      own.put("present", node.isPresent());
      own.put("missing", node.isMissing());
    }
    saved.putList("cpus", share.cpus());
    saved.putList("numaNodes", share.numaNodes());
    saved.putList("sharedPorts", share.sharedPorts());
  }

  static Share read(Saved saved, Function<PciAddress, PciFunction> gpus) {
    return new Share(
        saved.list("gpus", gpus.compose(PciAddress::parse)),
        saved.list("ports", PortId::parse),
        ImmutableMap.copyOf(saved.under("variable").asMap()),
        saved.list("nodes", name -> node(name, saved.under("node/" + name))),
        saved.list("cpus", Integer::valueOf),
        saved.list("numaNodes", Integer::valueOf),
        saved.list("sharedPorts", PortId::parse));
  }

  private static CharDevice node(String name, Saved saved) {
    Function<String, OptionalInt> number =
        key -> saved.list(key, Integer::valueOf).stream().mapToInt(each -> each).findAny();
    return new CharDevice(
        CharDevice.Kind.valueOf(saved.get("kind")),
        name,
        OptionalInt.empty(),
        number.apply("major"),
        number.apply("minor"),
        Boolean.parseBoolean(saved.get("present")),
        Boolean.parseBoolean(saved.get("missing")));
  }
}
