package io.rdmamap.queue;

import com.google.common.collect.ImmutableList;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.text.Decoder;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;

/**
 * The completion queue overruns and adapter faults in kernel log text from {@code dmesg}, {@code
 * journalctl} or syslog. On most drivers the log is the only trace of either.
 *
 * <p>It knows the overruns of mlx4, mlx5, mthca, rxe, hns, hfi1, qib, cxgb4 and qedr, and the
 * faults of mlx4, mlx5, mthca, bnxt, efa, hfi1, hns, i40e, ice, irdma, ionic and mana. Finding none
 * is no proof: drivers limit their rate of logging, and some log nothing. The text must be one
 * host's.
 *
 * <p>Immutable. Time is linear in the text, and memory is bounded: of the overruns, and of the
 * faults, the latest 1,000 are listed one by one. Earlier ones are {@linkplain CqOverrun#count
 * counted} in one entry for each adapter and kind, which shows the last of them.
 *
 * @param cqOverruns in the order of the text
 * @param adapterFaults in the order of the text
 * @param isBlank whether the text has no message at all. A quiet kernel leaves that, and so does a
 *     tool that was refused and complained on its standard error.
 * @param doubt why the log may hold more than was found: it is partly binary, or was withheld
 */
public record KernelLog(
    ImmutableList<CqOverrun> cqOverruns,
    ImmutableList<AdapterFault> adapterFaults,
    boolean isBlank,
    Optional<String> doubt) {
  /**
   * Searches a log, and ties each line that it finds to one of the devices if it can.
   *
   * @throws RdmaException if a line is longer than 16 MiB; or if nothing is found and the text is
   *     binary, or no line of it has the form of a kernel's message, as when a tool refused
   */
  public static KernelLog read(CharSequence log, List<RdmaDevice> devices) {
    try {
      return new LogScanner(devices).scan(new StringReader(log.toString()));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * As {@link #read(CharSequence, List)}, for a saved log in UTF-8 or UTF-16, gzipped or not. Reads
   * the stream to its end and leaves it open.
   *
   * @throws RdmaException also if the stream fails, or is a binary journal or another archive
   */
  public static KernelLog read(InputStream log, List<RdmaDevice> devices) {
    try {
      return new LogScanner(devices).scan(Decoder.reader(log, "the kernel log"));
    } catch (EOFException e) {
      throw new RdmaException("cannot read the kernel log: it is cut short", e);
    } catch (IOException e) {
      throw new RdmaException("cannot read the kernel log: " + e.getMessage(), e);
    }
  }

  /** Returns the overruns that {@link #read(CharSequence, List)} finds. */
  public static ImmutableList<CqOverrun> cqOverruns(CharSequence log, List<RdmaDevice> devices) {
    return read(log, devices).overrunsOrRefusal();
  }

  /** Returns the overruns that {@link #read(InputStream, List)} finds. */
  public static ImmutableList<CqOverrun> cqOverruns(InputStream log, List<RdmaDevice> devices) {
    return read(log, devices).overrunsOrRefusal();
  }

  /** An empty list has no room for the doubt. */
  private ImmutableList<CqOverrun> overrunsOrRefusal() {
    if (cqOverruns.isEmpty() && doubt.isPresent()) {
      throw new RdmaException(doubt.get());
    }
    return cqOverruns;
  }

  @Override
  public String toString() {
    return "KernelLog{cqOverruns=%s, adapterFaults=%s}"
        .formatted(cqOverruns.size(), adapterFaults.size());
  }
}
