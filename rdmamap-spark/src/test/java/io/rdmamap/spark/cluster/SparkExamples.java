package io.rdmamap.spark.cluster;

import io.rdmamap.spark.ClusterSurvey;
import io.rdmamap.spark.RdmaCluster;
import io.rdmamap.spark.RdmaTask;
import java.io.IOException;
import java.time.Duration;

/** What docs/spark.md quotes. It is only compiled: {@link ClusterProof} runs the same calls. */
final class SparkExamples {
  private SparkExamples() {}

  static int train(String shard) throws IOException, InterruptedException {
    ProcessBuilder trainer = new ProcessBuilder("python", "train.py", shard).inheritIO();
    trainer.environment().putAll(RdmaTask.current().variables());
    return trainer.start().waitFor();
  }

  static void printOddHosts() throws InterruptedException {
    ClusterSurvey survey = RdmaCluster.current().survey(Duration.ofSeconds(30));
    survey.comparison().differences().forEach((host, odd) -> System.out.println(host + " " + odd));
    survey.failures().forEach((host, cause) -> System.out.println(host + " " + cause));
  }
}
