package io.rdmamap.internal.capture;

import io.rdmamap.internal.fs.Dir;

/** Copies the files of quality of service. MLNX_OFED has many more, each a firmware command. */
final class QosWalk {
  private QosWalk() {}

  static void netdev(Copier copier, Dir netdev) {
    copier.files(copier.folder(netdev, "qos"), "trust"::equals);
    copier.files(copier.folder(netdev, "ecn/roce_np"), name -> name.startsWith("cnp_"));
    copier.attributes(copier.folder(netdev, "ecn/roce_np/enable"));
    copier.attributes(copier.folder(netdev, "ecn/roce_rp/enable"));
  }

  static void port(Copier copier, Dir top, Dir device, String name, String port) {
    copier.files(copier.folder(device, "tc/" + port), "traffic_class"::equals);
    copier.attributes(copier.folder(top, "sys/kernel/config/rdma_cm/" + name + "/ports/" + port));
  }
}
