package io.rdmamap;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rdmamap.counter.CounterSelection;
import io.rdmamap.counter.Sampler;
import io.rdmamap.device.CharDevice;
import io.rdmamap.device.GidType;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.PortState;
import io.rdmamap.device.RdmaDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trees on a disk as people write them: with few files, and links that no kernel would spell. */
class HandmadeTreeTest {
  private static final String PLACE = "pci0000:00/0000:3b:00.0";
  private static final PciAddress ADDRESS = PciAddress.parse("3b:00.0");
  private static final String PORT = Tree.port("a");
  private static final String LINK_LOCAL = "fe80:0000:0000:0000:0200:00ff:fe00:0001";

  private Tree tree;

  @BeforeEach
  void createTree(@TempDir Path folder) {
    tree = new Tree(folder);
  }

  private RdmaDevice device() {
    assertThat(tree.host().inventory().problems()).isEmpty();
    return tree.host().device("a").orElseThrow();
  }

  /** Adds the device under a folder, with no link back to that. */
  private String deviceUnder(String parent) {
    String folder = parent + "/infiniband/a";
    tree.dir(folder).link(Tree.device("a"), "../../" + folder);
    return folder;
  }

  @Test
  void linksMayHaveSpareSlashes() throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/bin/ln")), "needs ln, as Java would tidy the links");
    String folder = tree.pci(PLACE, "mlx5_core") + "/infiniband/a";
    tree.dir(folder).dir("class/infiniband");
    ln("../..//" + folder + "/", Tree.device("a"));
    ln("../../../0000:3b:00.0/", folder + "/device");
    assertThat(device().pciAddress()).hasValue(ADDRESS);
  }

  private void ln(String target, String link) throws Exception {
    Process ln = new ProcessBuilder("/bin/ln", "-s", target, tree.path(link).toString()).start();
    assertThat(ln.waitFor()).isEqualTo(0);
  }

  @Test
  void shortestLinkToAFunction() {
    tree.link(deviceUnder(tree.pci(PLACE, "mlx5_core")) + "/device", "../..");
    assertThat(device().pciAddress()).hasValue(ADDRESS);
  }

  @Test
  void shortestLinkToASubFunction() {
    tree.link(deviceUnder(tree.pci(PLACE, "mlx5_core") + "/mlx5_core.sf.2") + "/device", "../..");
    assertThat(device().auxiliaryId()).hasValue("mlx5_core.sf.2");
    assertThat(device().pciAddress()).hasValue(ADDRESS);
  }

  @Test
  void placeStandsInForTheDeviceLink() {
    deviceUnder(tree.pci(PLACE, "mlx5_core"));
    assertThat(device().pciAddress()).hasValue(ADDRESS);
    assertThat(device().driver()).hasValue("mlx5_core");
  }

  @Test
  void foldersAloneNameTheFunction() {
    tree.dir(PORT).dir(Tree.port("other"));
    tree.files("bus/pci/devices/0000:3b:00.0", "numa_node=1", "infiniband/a/fw_ver=1");
    assertThat(device().pciAddress()).hasValue(ADDRESS);
    assertThat(device().numaNode()).hasValue(1);
    assertThat(tree.host().device("other").orElseThrow().pciAddress()).isEmpty();
  }

  @Test
  void roceIsRecognisedWithoutALinkLayer() {
    tree.files(PORT, "gids/0=" + LINK_LOCAL, "gid_attrs/types/0=IB/RoCE v1");
    assertThat(tree.firstPort("a").gids().get(0).type()).isEqualTo(GidType.UNKNOWN);
    tree.files(PORT, "gids/3=0000:0000:0000:0000:0000:ffff:0a00:0901", "gid_attrs/types/3=RoCE v2");
    assertThat(tree.firstPort("a").gids().get(0).type()).isEqualTo(GidType.ROCE_V1);
    assertThat(tree.host().endpoints().first().orElseThrow().gidIndex()).isEqualTo(3);
  }

  @Test
  void charDevicesInBothPlaces() {
    tree.files(Tree.device("a"), "device/infiniband_verbs/uverbs0/ibdev=a");
    tree.files("class", "infiniband_verbs/uverbs0/ibdev=a", "infiniband_mad/umad0/ibdev=a");
    assertThat(device().charDevices().stream().map(CharDevice::name))
        .containsExactly("uverbs0", "umad0");
  }

  @Test
  void ipoibWithoutItsAddressGoesByThePortNumber() {
    tree.files(PORT, "link_layer=InfiniBand", "gids/0=" + LINK_LOCAL);
    tree.files(Tree.device("a"), "device/net/ib0/dev_port=0", "device/net/ib1/dev_port=1");
    assertThat(device().netdevs()).containsExactly("ib0");
    tree.files(
        "class/net/ib0", "address=80:00:00:48:fe:80:00:00:00:00:00:00:00:02:c9:03:00:f9:bf:a2");
    assertThat(tree.host().netdevsOf(new PortId("a", 1))).isEmpty();
  }

  @Test
  void samplerSeesAStateThatWasReplaced() throws IOException {
    tree.files(PORT, "state=4: ACTIVE");
    try (Sampler sampler = tree.host().sampler(CounterSelection.all().withPortState())) {
      // A new device is listed again after 1, 2 and 4 samples in any case.
      for (int i = 0; i < 5; i++) {
        sampler.sample();
      }
      Path next = Files.writeString(tree.root.resolve("next"), "1: DOWN\n");
      Files.move(next, tree.path(PORT + "/state"), StandardCopyOption.REPLACE_EXISTING);
      Files.setLastModifiedTime(tree.path(PORT), FileTime.fromMillis(0));
      assertThat(sampler.sample().ports().get(0).state()).isEqualTo(PortState.DOWN);
    }
  }
}
