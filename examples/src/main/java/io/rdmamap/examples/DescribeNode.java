package io.rdmamap.examples;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.RdmaHost;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.json.RdmaJson;
import io.rdmamap.json.RdmaModule;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Puts a host's devices inside a program's own JSON. */
public final class DescribeNode {
  private DescribeNode() {}

  record Node(String name, List<RdmaDevice> devices) {}

  static String describe(String name, RdmaHost host) throws IOException {
    ObjectMapper mapper = new ObjectMapper().registerModule(new RdmaModule());
    return mapper.writeValueAsString(new Node(name, host.inventory().devices()));
  }

  static Map<String, Object> forAnyLibrary(String name, RdmaHost host) {
    return Map.of("name", name, "devices", RdmaJson.toPlain(host.devices()));
  }
}
