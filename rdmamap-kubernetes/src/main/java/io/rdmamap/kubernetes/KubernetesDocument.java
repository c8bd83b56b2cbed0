package io.rdmamap.kubernetes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rdmamap.device.CharDevice;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/** Something for Kubernetes or a container runtime to read, in either of the forms they take. */
public final class KubernetesDocument {
  private final JsonNode tree;

  KubernetesDocument(JsonNode tree) {
    this.tree = tree;
  }

  /**
   * Returns a Container Device Interface spec with the one device {@code kind=name}, which gives a
   * container these variables and nodes. The kind is a domain and a class: {@code example.com/job}.
   */
  public static KubernetesDocument cdiSpec(
      String kind, String name, Map<String, String> variables, List<CharDevice> nodes) {
    return CdiSpec.of(kind, List.of(CdiSpec.device(name, variables, nodes)));
  }

  /** Returns it as JSON, in ASCII. */
  public String toJson() {
    ObjectWriter pretty = new JsonMapper().writerWithDefaultPrettyPrinter();
    return write(pretty.with(JsonWriteFeature.ESCAPE_NON_ASCII)) + "\n";
  }

  /** Returns it as YAML, with every text quoted. */
  public String toYaml() {
    return write(new YAMLMapper().writer().without(YAMLGenerator.Feature.SPLIT_LINES));
  }

  private String write(ObjectWriter writer) {
    try {
      return writer.writeValueAsString(tree);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return toYaml();
  }
}
