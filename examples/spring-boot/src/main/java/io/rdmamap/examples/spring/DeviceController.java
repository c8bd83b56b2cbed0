package io.rdmamap.examples.spring;

import io.rdmamap.RdmaHost;
import io.rdmamap.json.RdmaJson;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Answers with the host's devices, and with whatever could not be read of them. */
@RestController
class DeviceController {
  private final RdmaHost host;

  DeviceController(RdmaHost host) {
    this.host = host;
  }

  @GetMapping("/rdma/devices")
  Object devices() {
    return RdmaJson.toPlain(host.inventory());
  }
}
