package io.rdmamap.agent.dra;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What the driver reads of a pod. */
record Pod(JsonNode json) {
  String name() {
    return json.at("/metadata/name").asText();
  }

  boolean hasHostNetwork() {
    return json.at("/spec/hostNetwork").asBoolean();
  }

  /** Returns for each container the names of the ResourceClaims that it uses. */
  List<Set<String>> claimsByContainer() {
    // The name of a claim that was made from a template is in the status.
    Map<String, String> names = new HashMap<>();
    for (JsonNode entry :
        Iterables.concat(
            json.at("/spec/resourceClaims"), json.at("/status/resourceClaimStatuses"))) {
      if (entry.hasNonNull("resourceClaimName")) {
        names.put(entry.path("name").asText(), entry.path("resourceClaimName").asText());
      }
    }
    List<Set<String>> containers = new ArrayList<>();
    for (JsonNode container :
        Iterables.concat(json.at("/spec/initContainers"), json.at("/spec/containers"))) {
      Set<String> claims = new TreeSet<>();
      for (JsonNode entry : container.at("/resources/claims")) {
        String claim = names.get(entry.path("name").asText());
        if (claim != null) {
          claims.add(claim);
        }
      }
      containers.add(claims);
    }
    return containers;
  }
}
