package io.rdmamap.json.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rdmamap.device.Problem;

/** What could not be read. */
final class ProblemJson {
  private ProblemJson() {}

  static ObjectNode of(Problem problem) {
    return Json.object(
        "path",
        problem.path(),
        "message",
        problem.message(),
        "kind",
        problem.kind(),
        "aspect",
        problem.aspect(),
        "device",
        problem.device(),
        "port",
        problem.port(),
        "item",
        problem.item());
  }

  static Problem read(Field json) {
    // What 0.1.0 did not write follows from the path.
    Problem.Builder problem =
        Problem.builder(
            json.get("kind").constantOr(Problem.Kind.FAILED),
            json.get("path").text(),
            json.get("message").text());
    json.get("aspect")
        .optional(aspect -> aspect.constantOr(Problem.Aspect.OTHER))
        .ifPresent(problem::aspect);
    json.get("device").optional(Field::text).ifPresent(problem::device);
    json.get("port").optional(port -> Json.readPortId(json)).ifPresent(problem::portId);
    json.get("item").optional(Field::text).ifPresent(problem::item);
    return problem.build();
  }
}
