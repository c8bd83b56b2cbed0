package io.rdmamap.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rdmamap.device.PortId;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an executor and the driver tell each other. Only an executor can begin, so it polls. They
 * travel as text, since Spark's own threads cannot load a class that came by {@code --jars}.
 */
final class Messages {
  private static final JsonMapper MAPPER = new JsonMapper();

  private Messages() {}

  /**
   * From an executor.
   *
   * @param machine equal for the executors that share a kernel
   * @param worked the rails that have been usable, which the driver keeps for a successor
   * @param health a new report, as JSON
   */
  record Poll(
      String executor,
      String machine,
      List<PortId> worked,
      @Nullable String health,
      @Nullable Answer answer) {}

  /** A host's part of a survey, or why it has none. */
  record Answer(
      long survey, String inventory, String health, String profile, @Nullable String failure) {}

  /**
   * From the driver.
   *
   * @param speaker whether this executor is the one that reads and counts its host
   * @param survey the survey that waits for its answer, or 0
   */
  record Reply(boolean speaker, List<PortId> worked, long survey) {}

  static String write(Object message) {
    try {
      return MAPPER.writeValueAsString(message);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> T read(Object message, Class<T> type) {
    try {
      return MAPPER.readValue((String) message, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
