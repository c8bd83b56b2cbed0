package io.rdmamap;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.testing.FakeTicker;
import io.rdmamap.counter.CounterSnapshot;
import io.rdmamap.device.Gid;
import io.rdmamap.device.RdmaPort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** A sysfs tree on plain jimfs, written file by file. Paths are relative to {@code sys/}. */
final class Tree {
  static final String ZERO_GID = "0000:0000:0000:0000:0000:0000:0000:0000";

  final Path root;
  final FakeTicker ticker = new FakeTicker();

  Tree() {
    this(Jimfs.newFileSystem(Configuration.unix()).getPath("/host"));
  }

  Tree(Path root) {
    this.root = root;
    dir("class");
  }

  static String device(String name) {
    return "class/infiniband/" + name;
  }

  static String port(String device) {
    return device(device) + "/ports/1";
  }

  Path path(String path) {
    return root.resolve("sys").resolve(path).normalize();
  }

  Tree dir(String path) {
    return io(() -> Files.createDirectories(path(path)));
  }

  /** Writes files into a folder; each is given as {@code name=content}. */
  Tree files(String folder, String... files) {
    for (String file : files) {
      int equals = file.indexOf('=');
      raw(
          folder + "/" + file.substring(0, equals),
          (file.substring(equals + 1) + "\n").getBytes(UTF_8));
    }
    return this;
  }

  Tree raw(String path, byte[] content) {
    return dir(path + "/..").io(() -> Files.write(path(path), content));
  }

  Tree link(String path, String target) {
    return dir(path + "/..")
        .io(() -> Files.createSymbolicLink(path(path), root.getFileSystem().getPath(target)));
  }

  /** Adds a PCI function by its path under {@code devices/}, and returns its folder. */
  String pci(String place, String driver) {
    String folder = "devices/" + place;
    files(folder, "vendor=0x15b3", "device=0x1021");
    link(folder + "/driver", "/sys/bus/pci/drivers/" + driver);
    link("bus/pci/devices/" + path(folder).getFileName(), "../../../" + folder);
    return folder;
  }

  /** Adds an RDMA device under its parent's folder, with the kernel's links. */
  Tree rdma(String parent, String name) {
    String folder = parent + "/infiniband/" + name;
    return link(folder + "/device", "../../../" + path(parent).getFileName())
        .link(device(name), "../../" + folder);
  }

  Tree netdev(String parent, String name, String... files) {
    String folder = (parent == null ? "devices/virtual" : parent) + "/net/" + name;
    dir(folder).files(folder, files).link("class/net/" + name, "../../" + folder);
    return parent == null
        ? this
        : link(folder + "/device", "../../../" + path(parent).getFileName());
  }

  Tree stack(String upper, String... lowers) {
    netdev(null, upper);
    for (String lower : lowers) {
      link("class/net/" + upper + "/lower_" + lower, "/sys/class/net/" + lower);
    }
    return this;
  }

  Tree gid(String port, int slot, String address, String type, String netdev) {
    return files(
        port,
        "link_layer=Ethernet",
        "gids/" + slot + "=" + Gid.parse(address),
        "gid_attrs/types/" + slot + "=" + type,
        "gid_attrs/ndevs/" + slot + "=" + netdev);
  }

  RdmaHost host() {
    return RdmaHost.builder().root(root).ticker(ticker).build();
  }

  RdmaPort firstPort(String device) {
    return host().device(device).orElseThrow().ports().get(0);
  }

  /** Lets a second pass, and reads the counters. */
  CounterSnapshot sample() {
    ticker.advance(1, TimeUnit.SECONDS);
    return host().counters();
  }

  Tree io(Callable<?> action) {
    try {
      action.call();
      return this;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
