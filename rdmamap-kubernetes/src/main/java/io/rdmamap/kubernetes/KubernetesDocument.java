package io.rdmamap.kubernetes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.UncheckedIOException;

/** Something for Kubernetes or a container runtime to read, in either of the forms they take. */
public final class KubernetesDocument {
  private final JsonNode tree;

  KubernetesDocument(JsonNode tree) {
    this.tree = tree;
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
