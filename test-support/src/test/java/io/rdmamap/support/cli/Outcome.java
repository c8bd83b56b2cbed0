package io.rdmamap.support.cli;

import static com.google.common.truth.Truth.assertWithMessage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rdmamap.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;

/** How a command ended, and what it printed. */
public record Outcome(String command, int status, String out, String err) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Runs the rdmamap command inside this JVM. */
  public static Outcome ofRdmamap(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Outcome("rdmamap " + String.join(" ", args), status, out.toString(), err.toString());
  }

  /** Returns the standard output of a command that must have succeeded. */
  public String text() {
    assertWithMessage("status of `%s`, which printed:\n%s%s", command, out, err)
        .that(status)
        .isEqualTo(0);
    return out;
  }

  /** Parses the standard output of a command that must have succeeded. */
  public JsonNode json() {
    return parse(text());
  }

  /** Parses JSON, keeping large integers exact. */
  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new AssertionError("not JSON: " + json, e);
    }
  }
}
