package io.rdmamap.json;

import io.rdmamap.fabric.FabricGraph;
import io.rdmamap.fabric.Sweep;

/** What was found of a fabric. Its nodes and links are records, which need no form. */
final class FabricForms {
  private FabricForms() {}

  static void addTo(Forms forms) {
    forms.write(FabricGraph.class, FabricForms::graph);
    forms.write(
        Sweep.class,
        sweep ->
            graph(sweep.graph())
                .and("errors", sweep.errors())
                .and("addedNodes", sweep.addedNodes())
                .and("removedNodes", sweep.removedNodes())
                .and("addedLinks", sweep.addedLinks())
                .and("removedLinks", sweep.removedLinks())
                .and("problems", sweep.problems()));
  }

  private static Keys graph(FabricGraph graph) {
    return Keys.of("nodes", graph.nodes())
        .and("links", graph.links())
        .and("problems", graph.problems());
  }
}
