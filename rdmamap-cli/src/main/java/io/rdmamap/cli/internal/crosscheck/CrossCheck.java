package io.rdmamap.cli.internal.crosscheck;

import com.google.common.collect.ImmutableList;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.CaptureSection;
import io.rdmamap.capture.Masker;
import io.rdmamap.device.Inventory;
import io.rdmamap.device.PortId;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks a host against the tools while it is captured. As a section, it masks with the capture's
 * own stand-ins, and its results travel in the same file.
 */
public final class CrossCheck implements CaptureSection {
  private final Tools tools;
  private volatile ImmutableList<Comparison> comparisons = ImmutableList.of();

  public CrossCheck(Tools tools) {
    this.tools = tools;
  }

  @Override
  public String name() {
    return "cross-check";
  }

  @Override
  public List<String> lines(RdmaHost host, Masker masker) {
    Inventory inventory = host.inventory();
    Ledger ibstat = new Ledger("ibstat", masker);
    Ledger rdma = new Ledger("rdma", masker);
    Ledger perfquery = new Ledger("perfquery", masker);
    IbstatCheck.run(host, inventory, tools, ibstat);
    RdmaCheck.run(host, inventory, tools, rdma);
    PerfqueryCheck.run(host, inventory, tools, perfquery);
    comparisons =
        Stream.of(ibstat, rdma, perfquery)
            .flatMap(ledger -> ledger.entries().stream())
            .collect(ImmutableList.toImmutableList());
    return comparisons.stream().map(Comparison::toString).toList();
  }

  /** Returns the results, once the capture has been taken. */
  public ImmutableList<Comparison> comparisons() {
    return comparisons;
  }

  /** A port that a tool lists must be one of ours, unless the filter may have left it out. */
  static void expectPort(
      RdmaHost host, Inventory inventory, PortId port, String tool, Ledger ledger) {
    if (inventory.port(port).isEmpty()
        && host.filter().includesPort(port)
        && !host.filter().selectsByLink()) {
      ledger.listedOnlyBy(tool, port);
    }
  }
}
