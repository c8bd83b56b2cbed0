package io.rdmamap.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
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
   * @param history the links' history as JSON, which the driver keeps for a successor
   * @param health a new report, as JSON
   */
  record Poll(
      String executor,
      String machine,
      @Nullable String history,
      @Nullable String health,
      @Nullable Answer answer) {}

  /** A host's part of a survey, or why it has none. */
  record Answer(
      long survey, String inventory, String health, String profile, @Nullable String failure) {}

  /**
   * From the driver.
   *
   * @param speaker whether this executor is the one that reads and counts its host
   * @param history what the last speaker knew, if this executor has just taken its place
   * @param survey the survey that waits for its answer, or 0
   */
  record Reply(boolean speaker, @Nullable String history, long survey) {}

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
