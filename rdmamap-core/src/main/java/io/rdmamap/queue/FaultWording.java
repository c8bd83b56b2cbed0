package io.rdmamap.queue;

import static io.rdmamap.queue.AdapterFault.Kind.COMMAND_TIMEOUT;
import static io.rdmamap.queue.AdapterFault.Kind.FIRMWARE;
import static io.rdmamap.queue.AdapterFault.Kind.MODULE;
import static io.rdmamap.queue.AdapterFault.Kind.POWER;
import static io.rdmamap.queue.AdapterFault.Kind.TEMPERATURE;

import com.google.common.collect.ImmutableList;
import java.util.regex.Pattern;

/**
 * How one driver logs one kind of fault, as of Linux 6.12. A new driver is new rows.
 *
 * @param driver text that the kernel puts before each of the driver's messages
 */
record FaultWording(String driver, AdapterFault.Kind kind, Pattern pattern) {
  /** The first row that matches wins. Resets that were asked for, and all-clears, match none. */
  static final ImmutableList<FaultWording> ALL =
      ImmutableList.of(
          row(
              "mlx5",
              POWER,
              "Detected insufficient power on the PCIe slot",
              "powered down due to insufficient"),
          row(
              "mlx5",
              TEMPERATURE,
              "High temperature on sensors",
              "(Cable error|Health issue observed), High [Tt]emperature"),
          row("mlx5", MODULE, "Port module event\\[error]"),
          row(
              "mlx5",
              FIRMWARE,
              // Levels above 3 are the firmware's warnings and notices.
              "Health issue observed, [^,]{1,80}, severity\\([0-3]\\)",
              "device's health compromised",
              "Fatal error \\d+ detected",
              "health recovery (failed|flow aborted)",
              "PCI slot is unavailable",
              "Firmware over \\d+ MS in",
              "mlx5_(init|load)_one failed with error code"),
          row(
              "mlx5",
              COMMAND_TIMEOUT,
              "timeout\\. Will cause a leak of a command resource",
              "No done completion",
              "canceled on out of queue timeout",
              "timeout while waiting for command semaphore",
              "timed out while waiting for a slot"),
          row("mlx4", TEMPERATURE, "Temperature Threshold was reached"),
          row("mlx4", FIRMWARE, "Internal error (mark was )?detected"),
          row(
              "mlx4",
              COMMAND_TIMEOUT,
              "command 0x\\p{XDigit}+ (\\(op=0x\\p{XDigit}+\\) )?timed out"),
          row("mlx4", MODULE, "(Bad|Unsupported) cable detected"),
          row("mthca", FIRMWARE, "Catastrophic error detected"),
          row("bnxt_en", TEMPERATURE, "Chip temperature has gone above the"),
          row(
              "bnxt_en",
              FIRMWARE,
              "Fatal firmware reset event",
              "Detected firmware fatal condition",
              "Firmware reset aborted"),
          row("bnxt_en", COMMAND_TIMEOUT, "Error \\(timeout: \\d+\\) msg"),
          row("bnxt_en", MODULE, "Unqualified SFP\\+ module detected"),
          row(
              "bnxt",
              COMMAND_TIMEOUT,
              "FW STALL Detected",
              "rcfw timedout",
              "cmdq\\[\\w+]=\\w+ timedout \\(\\d+\\)msec"),
          row(
              "efa ",
              COMMAND_TIMEOUT,
              "The device didn't send any completion for admin cmd",
              "Wait for completion \\(polling\\) timeout"),
          row("hfi1", TEMPERATURE, "Critical temperature reached", "cable temperature too high"),
          row("hfi1", FIRMWARE, "Aborted freeze recovery"),
          row("hfi1", COMMAND_TIMEOUT, "8051 host command \\d+ timeout"),
          row("hfi1", MODULE, "Cable [RT]X channel \\S+ power too (high|low)"),
          row("hns", COMMAND_TIMEOUT, "token 0x\\p{XDigit}+ mailbox 0x\\p{XDigit}+ timeout"),
          row("i40e", TEMPERATURE, "the module does not meet thermal requirements"),
          row("i40e", FIRMWARE, "Firmware recovery mode detected", "due to repeated FW resets"),
          row("i40e", MODULE, "because an unsupported SFP module type was detected"),
          row(
              "ice ",
              MODULE,
              "because an unsupported module type was detected",
              "module's power requirements exceed"),
          row("ionic", FIRMWARE, "FW heartbeat stalled", "Surprise FW stop"),
          row("ionic", COMMAND_TIMEOUT, "DEVCMD \\S+ \\(\\d+\\) timeout after"),
          row("mana", COMMAND_TIMEOUT, "HWC: Request timed out"));

  private static FaultWording row(String driver, AdapterFault.Kind kind, String... messages) {
    return new FaultWording(driver, kind, Pattern.compile(String.join("|", messages)));
  }
}
