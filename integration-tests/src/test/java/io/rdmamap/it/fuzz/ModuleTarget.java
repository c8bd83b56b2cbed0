package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.cable.Transceiver;
import io.rdmamap.device.RdmaException;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.netlink.cable.CableReader;
import io.rdmamap.support.ModuleImage;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Any bytes as a saved dump of a module. */
final class ModuleTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    ModuleImage sfp = ModuleImage.sfp();
    String pasted =
        "$ ethtool -m eth0 hex on\r\n"
            + sfp.hex(0, 128, 0)
            + "$ ethtool -m eth0 hex on i2c 0x51\r\n"
            + sfp.hex(256, 384, 0)
            + "Page: 0x3\n";
    return List.of(
        ModuleImage.qsfp28().raw(),
        ModuleImage.osfp().raw(),
        sfp.raw(),
        ModuleImage.calibratedSfp().raw(),
        ModuleImage.qsfp28().hex().getBytes(UTF_8),
        pasted.getBytes(UTF_8));
  }

  @Override
  public void check(byte[] input) {
    Transceiver module;
    try {
      module = CableReader.decodeModule(new ByteArrayInputStream(input), "the input");
    } catch (RdmaException e) {
      require(
          e.getMessage().matches("cannot decode the input: [ -~]{5,300}"),
          "a refusal is one short line",
          e.getMessage());
      return;
    }
    String names = module.vendor() + module.partNumber() + module.serialNumber();
    require(names.matches("[ -~]{0,48}"), "names are printable", module);
    require(!module.copper() || module.lanes().isEmpty(), "copper has no light", module);
    for (Transceiver.Lane lane : module.lanes()) {
      double light = lane.rxMilliwatts().orElse(1);
      require(light >= 0, "light is not negative", module);
      require(
          Double.isFinite(module.rxLimits().marginDb(light).orElse(0)),
          "a margin is a number",
          module);
    }
    requireEqual(RdmaJson.read(RdmaJson.write(module), Transceiver.class), module, "a round trip");
  }
}
