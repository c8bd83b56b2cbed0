package io.rdmamap.it.fuzz;

import static io.rdmamap.it.fuzz.Target.require;
import static io.rdmamap.it.fuzz.Target.requireEqual;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.queue.CqOverrun;
import io.rdmamap.queue.KernelLog;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** Any bytes as a saved kernel log. */
final class KernelLogTarget implements Target {
  private static final PciAddress ADDRESS = PciAddress.parse("0000:3b:00.0");
  private static final List<RdmaDevice> DEVICES =
      List.of(
          DeviceBuilder.of("mlx5_0").pciFunction(FunctionBuilder.of(ADDRESS).build()).build(),
          DeviceBuilder.of("rxe0").build());
  private static final List<String> LINES =
      List.of(
          "[   12.000001] rxe0: cq#3 rxe_cq_post: queue full",
          "3,100,5000000,-;mlx5_core 0000:3b:00.0: CQ error on CQN 0x41f, syndrome 0x1",
          "Jan  2 03:04:05 n1 kernel: mlx4_core 0000:04:00.0: \033[31mCQ overrun on CQN 0000a4",
          "ib_mthca 0000:05:00.0: CQ overrun on CQN 000084",
          "Jan  2 03:04:05 n1 grep[77]: hns_0: CQ 0x2 overflow",
          "hfi1 0000:06:00.0: hfi1_0: CQ is full!",
          "iw_cxgb4 0000:07:00.4: cq overflow cqid 12",
          "QP error received: QED_IWARP_EVENT_CQ_OVERFLOW");

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    LINES.forEach(line -> seeds.add((line + "\r\n").getBytes(UTF_8)));
    seeds.add(LINES.get(0).getBytes(UTF_16));
    var packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write(seeds.get(1));
    }
    seeds.add(packed.toByteArray());
    return seeds;
  }

  @Override
  public void check(byte[] input) {
    try {
      KernelLog.cqOverruns(new ByteArrayInputStream(input), DEVICES)
          .forEach(KernelLogTarget::check);
    } catch (RdmaException e) {
      require(!e.getMessage().endsWith("null"), "a refusal names its cause", e);
    }

    String text = new String(input, UTF_8) + "\n" + LINES.get(0);
    List<String> lines = text.lines().toList();
    List<CqOverrun> found = KernelLog.cqOverruns(text, DEVICES);
    CqOverrun last = Iterables.getLast(found);
    requireEqual(last.device(), Optional.of("rxe0"), "a clean line after any text");
    if (text.indexOf('\0') < 0) {
      requireEqual(last.lineNumber(), (long) lines.size(), "the last line's number");
      for (CqOverrun overrun : found) {
        String line = lines.get((int) overrun.lineNumber() - 1);
        requireEqual(
            Iterables.getOnlyElement(KernelLog.cqOverruns(line, DEVICES)).line(),
            overrun.line(),
            "the line alone");
      }
    }
  }

  private static void check(CqOverrun overrun) {
    String line = overrun.line();
    require(line.chars().noneMatch(Character::isISOControl), "no control character is kept", line);
    overrun.loggedName().ifPresent(name -> require(line.contains(name), "it has the name", line));
    overrun
        .device()
        .ifPresent(
            name ->
                require(
                    overrun.pciAddress().isPresent()
                        ? name.equals("mlx5_0") && overrun.pciAddress().get().equals(ADDRESS)
                        : line.contains(name + ": "),
                    "the line names the device",
                    overrun));
    overrun
        .driverCqNumber()
        .ifPresent(
            number ->
                require(
                    line.contains(Long.toString(number))
                        || line.matches("(?si).*" + Long.toHexString(number) + ".*"),
                    "the line has the number",
                    overrun));
  }
}
