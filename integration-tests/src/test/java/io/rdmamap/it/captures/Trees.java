package io.rdmamap.it.captures;

import io.rdmamap.support.Shared;
import java.nio.file.Path;
import java.util.List;

/** The sysfs trees in the shared folder. Named here, so that each can be reported as skipped. */
final class Trees {
  private Trees() {}

  static List<String> published() {
    return all().stream().filter(name -> !name.startsWith("linux-")).toList();
  }

  static List<String> all() {
    return List.of(
        "bnxt-57504",
        "efa-counters",
        "gpud-h100",
        "hwloc-mlx4-scif",
        "ionic-vm",
        "irdma-x722",
        "mlx5-cx7-roce",
        "mlx5-cx8-xdr",
        "node-exporter",
        "pcp-cm",
        "pcp-sparse",
        "procfs",
        "rdma-exporter-sriov",
        "rdma-exporter-symlink",
        "rxe-vm",
        "linux-6.1",
        "linux-6.12");
  }

  static Path unpack(String tree, Path into) {
    return Shared.unpack(
        tree.startsWith("linux-")
            ? "rxe/" + tree + "/sysfs.tar.gz"
            : "captures/sysfs/" + tree + ".tar.gz",
        into);
  }
}
