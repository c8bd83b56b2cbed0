package io.rdmamap.spark.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.health.Verdict;
import io.rdmamap.spark.ClusterSurvey;
import io.rdmamap.spark.RdmaCluster;
import io.rdmamap.spark.RdmaTask;
import io.rdmamap.spark.VerdictChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;

/**
 * The driver that bin/spark-tests submits to three workers, which see the three {@link FakeHosts}.
 * It has only Spark and the relocated jar, as a user's application does.
 */
public final class ClusterProof {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Path scratch;
  private final JavaSparkContext spark = new JavaSparkContext(new SparkConf());
  private final RdmaCluster cluster = RdmaCluster.current();
  private final List<VerdictChange> changes = new CopyOnWriteArrayList<>();
  private volatile boolean killing;

  private ClusterProof(Path scratch) {
    this.scratch = scratch;
    cluster.onVerdictChange(changes::add);
    // Workers would start an executor that cannot run again and again.
    spark
        .sc()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
                if (!killing) {
                  System.out.println("FAILED: an executor was lost: " + event.reason());
                  Runtime.getRuntime().halt(1);
                }
              }
            });
  }

  /** Takes the folder of {@link FakeHosts}. */
  public static void main(String[] args) throws Exception {
    ClusterProof proof = new ClusterProof(Path.of(args[0]));
    try {
      proof.run();
    } finally {
      proof.killing = true;
      proof.spark.stop();
    }
  }

  private void run() throws Exception {
    await("four executors", () -> spark.sc().statusTracker().getExecutorInfos().length == 5);
    Map<String, List<Long>> executors = tasksGetTheUsableRails();
    theSurveyFindsTheOddHost();
    eachByteIsCreditedOnce();
    aChangedVerdictNamesTheStage();
    executorsDieDuringASurvey(executors);
  }

  /** Returns the process IDs of each host's executors. */
  private Map<String, List<Long>> tasksGetTheUsableRails() {
    // Each executor has one core, and Spark offers four waiting tasks to four idle ones at once.
    List<String> rows =
        spark.parallelize(List.of(1, 2, 3, 4), 4).map(unused -> describeTask()).collect();
    Map<String, List<Long>> executors = new TreeMap<>();
    List<String> seen = new ArrayList<>();
    for (String row : rows) {
      String[] fields = row.split(" ", 3);
      executors.computeIfAbsent(fields[1], k -> new ArrayList<>()).add(Long.valueOf(fields[0]));
      seen.add(fields[1] + " " + fields[2]);
    }
    String variables =
        " {NCCL_IB_HCA==%s, NCCL_IB_GID_INDEX=3, UCX_NET_DEVICES=%s, UCX_IB_GID_INDEX=3}";
    // NCCL needs one value for all of a host's ranks.
    String both = "mlx5_0:1,mlx5_1:1";
    check(
        "discovery leaves out dead ports, and each task gets its own GID and variables",
        sorted(seen),
        List.of(
            "node01 [mlx5_0/1 index 3 192.0.2.1 on eth0]" + variables.formatted(both, "mlx5_0:1"),
            "node01 [mlx5_1/1 index 3 192.0.2.2 on eth1]" + variables.formatted(both, "mlx5_1:1"),
            "node02 [mlx5_0/1 index 3 10.0.1.1 on eth0]"
                + variables.formatted("mlx5_0:1", "mlx5_0:1"),
            "node03 [mlx5_1/1 index 3 10.0.2.2 on eth1]"
                + variables.formatted("mlx5_1:1", "mlx5_1:1")));
    return executors;
  }

  private static String describeTask() {
    RdmaTask task = RdmaTask.current();
    return String.join(
        " ",
        Long.toString(ProcessHandle.current().pid()),
        Path.of(System.getenv("RDMAMAP_ROOT")).getFileName().toString(),
        task.endpoints().toString(),
        task.variables().toString());
  }

  private void theSurveyFindsTheOddHost() throws Exception {
    ClusterSurvey survey = cluster.survey(PATIENCE);
    check("four executors are three hosts", survey.inventories().size(), 3);
    check("no host fails", survey.failures(), Map.of());
    check(
        "the survey finds the odd host",
        survey.comparison().differences().entries().stream()
            .map(odd -> nameOf(survey, odd.getKey()) + " " + odd.getValue())
            .toList(),
        List.of("node03 mlx5_1: firmwareVersion is 22.31.1014, not " + FakeHosts.FIRMWARE));
    check(
        "each host has its own verdict",
        sorted(
            survey.reports().entrySet().stream()
                .map(host -> nameOf(survey, host.getKey()) + " " + host.getValue().verdict())
                .toList()),
        List.of("node01 HEALTHY", "node02 HEALTHY", "node03 DEGRADED"));
  }

  /** On one machine Spark calls every host 127.0.0.1, so ask the adapter. */
  private static String nameOf(ClusterSurvey survey, String host) {
    return survey.inventories().get(host).devices().get(0).description().get().substring(0, 6);
  }

  private void eachByteIsCreditedOnce() throws Exception {
    await("a first verdict on each host", () -> cluster.verdicts().size() == 3);
    tell("send");
    await("the bytes in Spark's metrics", () -> metric("txBytes") >= FakeHosts.BYTES);
    // Time for a second executor to report the same bytes, if it were going to.
    Thread.sleep(3000);
    check("a host's two executors count its bytes once", metric("txBytes"), FakeHosts.BYTES);
    check("one executor speaks for each host", metric("speaker"), 3L);
  }

  /** Sums the last value of each executor in the files of Spark's own CSV sink. */
  private long metric(String name) throws IOException {
    long sum = 0;
    try (Stream<Path> files = Files.list(scratch.resolve("metrics"))) {
      for (Path file :
          files.filter(f -> f.toString().endsWith("RdmaPlugin." + name + ".csv")).toList()) {
        List<String> lines = Files.readAllLines(file, UTF_8);
        String last = lines.size() < 2 ? "0" : lines.get(lines.size() - 1);
        sum += Long.parseLong(last.substring(last.indexOf(',') + 1));
      }
    }
    return sum;
  }

  private void aChangedVerdictNamesTheStage() throws Exception {
    String release = scratch.resolve("release").toString();
    var job = spark.parallelize(List.of(1, 2, 3, 4), 4).foreachAsync(unused -> holdUntil(release));
    await("four running tasks", () -> runningTasks() == 4);
    int stage = spark.statusTracker().getActiveStageIds()[0];
    check("a survey needs no free core", cluster.survey(PATIENCE).reports().size(), 3);
    changes.clear();
    tell("pull");
    await("a changed verdict", () -> !changes.isEmpty());
    Files.createFile(Path.of(release));
    job.get();
    VerdictChange change = changes.get(0);
    check("a pulled cable fails its host", change.report().verdict(), Verdict.FAILED);
    check("the change names the running stage", change.stages(), List.of(stage));
  }

  private int runningTasks() {
    return Stream.of(spark.sc().statusTracker().getExecutorInfos())
        .mapToInt(executor -> executor.numRunningTasks())
        .sum();
  }

  private static void holdUntil(String file) throws InterruptedException {
    while (!Files.exists(Path.of(file))) {
      Thread.sleep(100);
    }
  }

  private void executorsDieDuringASurvey(Map<String, List<Long>> executors) throws Exception {
    ClusterSurvey before = cluster.survey(PATIENCE);
    long doomed = executors.get("node02").get(0);
    killing = true;
    signal("STOP", doomed);
    ClusterSurvey late = cluster.survey(Duration.ofSeconds(8));
    check(
        "a frozen executor is named",
        failures(before, late),
        List.of("node02: no answer within 8000 ms"));

    FutureTask<ClusterSurvey> survey = new FutureTask<>(() -> cluster.survey(PATIENCE));
    new Thread(survey).start();
    Thread.sleep(2000);
    check("the survey waits for it", survey.isDone(), false);
    // With its worker, which would otherwise start another.
    signal("KILL", ProcessHandle.of(doomed).get().parent().get().pid());
    signal("KILL", doomed);
    check(
        "a killed executor is named",
        failures(before, survey.get()),
        List.of("node02: its executors were lost"));
    check("the others are still compared", survey.get().inventories().size(), 2);
  }

  private static List<String> failures(ClusterSurvey before, ClusterSurvey survey) {
    return survey.failures().entrySet().stream()
        .map(failure -> nameOf(before, failure.getKey()) + ": " + failure.getValue())
        .toList();
  }

  private static void signal(String name, long pid) throws Exception {
    int status = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start().waitFor();
    if (status != 0) {
      throw new AssertionError("cannot signal " + pid);
    }
  }

  private void tell(String order) throws IOException {
    Files.createFile(scratch.resolve(order));
  }

  private static void await(String what, Callable<Boolean> condition) throws Exception {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - end > 0) {
        throw new AssertionError("gave up waiting for " + what);
      }
      Thread.sleep(200);
    }
  }

  private static List<String> sorted(Collection<String> texts) {
    return texts.stream().sorted().toList();
  }

  private static void check(String claim, Object actual, Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError(claim + ": expected " + expected + " but got " + actual);
    }
    System.out.println("ok: " + claim);
  }
}
