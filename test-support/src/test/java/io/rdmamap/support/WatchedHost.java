package io.rdmamap.support;

import static com.google.common.truth.Truth.assertThat;

import io.rdmamap.testkit.FakeHost;
import io.rdmamap.watch.RdmaWatcher;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A host with RoCE, InfiniBand and Soft-RoCE, and a watcher on its clock. */
public abstract class WatchedHost {
  public static final String DEVICES = "/sys/class/infiniband/";
  public static final Duration SECOND = Duration.ofSeconds(1);
  public static final Duration MINUTE = Duration.ofMinutes(1);
  public static final String IB_DOWN = "ib/1: ACTIVE (LinkUp) became DOWN (Polling)";
  public static final String IB_UP = "ib/1: DOWN (Polling) became ACTIVE (LinkUp)";
  public static final String FLAPPED = "/1: the link went down and came back";

  public final FakeHost fake =
      FakeHost.builder()
          .mlx5Roce("roce", "eth0")
          .vlan("eth0", 7)
          .mlx5("ib")
          .rxe("soft", "eth1")
          .ethernet("other0", "ice")
          .build();
  public final Heard heard = new Heard();
  public RdmaWatcher watcher;

  public void watch(RdmaWatcher.Builder settings) {
    watcher = settings.start(fake.scheduler(), heard);
    assertThat(after(Duration.ZERO)).isEmpty();
  }

  public RdmaWatcher.Builder polling() {
    return RdmaWatcher.builder(fake.host());
  }

  public List<String> after(Duration time) {
    fake.advance(time);
    return heard.take();
  }

  @AfterEach
  public void nothingFailedOrLeaked() {
    if (watcher != null) {
      watcher.close();
    }
    fake.assertNoOpenHandles();
    fake.close();
    assertThat(heard.failures).isEmpty();
  }
}
