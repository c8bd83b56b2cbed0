package io.rdmamap.agent.dra;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the driver reads of a ResourceClaim. */
record Claim(JsonNode json) {
  static final String DRIVER = "rdmamap.io";

  /** How the kubelet names a claim. */
  record Id(String namespace, String name, String uid) {
    private static final Pattern UID = Pattern.compile("[A-Za-z0-9]([-\\w]{0,62}[A-Za-z0-9])?");

    Id {
      checkArgument(!namespace.isEmpty() && !name.isEmpty(), "a claim has a namespace and a name");
      // It becomes the name of a file.
      checkArgument(UID.matcher(uid).matches(), "\"%s\" is no UID", uid);
    }

    @Override
    public String toString() {
      return namespace + "/" + name;
    }
  }

  /** One device that the scheduler chose, and the request that it answers. */
  record Device(String request, String pool, String name) {}

  String name() {
    return json.at("/metadata/name").asText();
  }

  String uid() {
    return json.at("/metadata/uid").asText();
  }

  /** Returns this driver's devices. A claim may hold those of others too, such as GPUs. */
  List<Device> devices() {
    return each("/status/allocation/devices/results")
        .filter(result -> result.path("driver").asText().equals(DRIVER))
        .map(
            result ->
                new Device(
                    // A choice among alternatives is "request/choice"; containers name the request.
                    result.path("request").asText().replaceFirst("/.*", ""),
                    result.path("pool").asText(),
                    result.path("device").asText()))
        .toList();
  }

  boolean hasParameters() {
    return each("/status/allocation/devices/config")
        .anyMatch(config -> config.at("/opaque/driver").asText().equals(DRIVER));
  }

  /** Returns the names of the pods that may use it. They are in its own namespace. */
  List<String> pods() {
    return each("/status/reservedFor")
        .filter(user -> user.path("resource").asText().equals("pods"))
        .map(user -> user.path("name").asText())
        .toList();
  }

  private Stream<JsonNode> each(String pointer) {
    return Streams.stream(json.at(pointer));
  }
}
