package io.rdmamap.agent.dra;

import io.rdmamap.device.CharDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.json.StateFile;
import io.rdmamap.kubernetes.KubernetesDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where the container runtime finds a spec for each prepared claim. The driver keeps no more. */
record CdiFolder(Path path) {
  private static final String KIND = Claim.DRIVER + "/claim";

  static String deviceOf(Claim.Id claim) {
    return KIND + "=" + claim.uid();
  }

  void write(Claim.Id claim, Map<String, String> variables, List<CharDevice> nodes) {
    String spec = KubernetesDocument.cdiSpec(KIND, claim.uid(), variables, nodes).toJson();
    StateFile.replace(file(claim), List.of(spec));
  }

  /** Returns whether there was a spec. */
  boolean delete(Claim.Id claim) {
    try {
      return Files.deleteIfExists(file(claim));
    } catch (IOException e) {
      throw new RdmaException("cannot delete the claim's CDI spec: " + e);
    }
  }

  private Path file(Claim.Id claim) {
    return path.resolve(KIND.replace('/', '-') + "_" + claim.uid() + ".json");
  }
}
