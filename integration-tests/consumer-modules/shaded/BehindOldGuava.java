import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.health.HealthPolicy;
import io.rdmamap.health.Verdict;
import io.rdmamap.placement.Rails;
import java.nio.file.Path;

/** Reads a capture of the GPU node with a shaded jar, as a Hadoop or Spark 3 job would. */
public final class BehindOldGuava {
  public static void main(String[] args) {
    var guava = ImmutableList.class.getProtectionDomain().getCodeSource().getLocation();
    RdmaHost host = Capture.replay(Path.of(args[0]));
    int rails = Rails.of(host.devices()).usable().size();
    int counted = host.counters().ports().size();
    Verdict verdict = HealthPolicy.installed().examine(host).verdict();
    String found = rails + " rails, " + counted + " ports, " + verdict;
    if (!guava.toString().contains("14.0.1") || !found.equals("8 rails, 9 ports, HEALTHY")) {
      throw new AssertionError(found + " with " + guava);
    }
  }
}
