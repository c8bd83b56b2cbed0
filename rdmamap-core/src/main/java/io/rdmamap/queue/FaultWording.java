package io.rdmamap.queue;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.rdmamap.queue.AdapterFault.Kind.COMMAND_TIMEOUT;
import static io.rdmamap.queue.AdapterFault.Kind.FIRMWARE;
import static io.rdmamap.queue.AdapterFault.Kind.MODULE;
import static io.rdmamap.queue.AdapterFault.Kind.POWER;
import static io.rdmamap.queue.AdapterFault.Kind.RESET;
import static io.rdmamap.queue.AdapterFault.Kind.STALL;
import static io.rdmamap.queue.AdapterFault.Kind.TEMPERATURE;

import com.google.common.collect.ImmutableList;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How one driver logs one kind of fault, as of Linux 6.12 and ionic's later RDMA driver. A new
 * driver is new rows.
 *
 * @param driver the word that the kernel puts before each of the driver's messages. An RDMA driver
 *     that stands on an Ethernet driver, as irdma does, logs under that one's name.
 */
record FaultWording(String driver, AdapterFault.Kind kind, Pattern pattern) {
  /** The kernel's own line, before it asks the driver to recover. */
  private static final String WATCHDOG = "(CPU: \\d+: )?transmit queue \\d+ timed out";

  /** The bus's line, for an adapter that timed out or failed as its driver started. */
  private static final String NO_START =
      "(?<=probe of \\S{12} |probe with driver \\w{1,16} )failed with error -(110|5)\\b";

  private static final String IRDMA_RESET =
      "critical PE Error|HMC Error|PE Push Error|Requesting a reset"
          + "|IRDMA hardware initialization FAILED|HW runtime init FAIL";
  private static final String IRDMA_TIMEOUT =
      "Error]\\[op_code=\\d+] status=-110\\b|modify_qp timed out waiting for suspend";

  /** The watchdog's line. Like the dots for apostrophes below, it survives a word processor. */
  static final Pattern LOCKUP = Pattern.compile("soft\\hlockup\\h.\\hCPU|hard\\hLOCKUP\\hon");

  /** How x86, Arm and POWER say where a processor is. */
  static final Pattern STUCK_AT = Pattern.compile("\\b(RIP:|pc\\h:|NIP\\h\\[)");

  /** These count only after a lockup, since a mere warning prints the same line. */
  static final ImmutableList<FaultWording> LOCKUPS =
      Stream.of(
              "mlx5", "mlx4", "efa", "bnxt_en", "bnxt_re", "irdma", "ice", "i40e", "ionic", "hfi1",
              "mana")
          .map(driver -> row(driver, STALL, STUCK_AT + ".{0,200} \\[" + driver + "\\w*[\\] ]"))
          .collect(toImmutableList());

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
              "Firmware is not responsive",
              "FW did not return all pages",
              "mlx5_(init|load)_one failed with error code",
              NO_START),
          row(
              "mlx5",
              STALL,
              "TX timeout (detected|on queue)",
              "Wait for (ICO)?SQ 0x\\p{XDigit}+ flush timeout",
              WATCHDOG),
          row(
              "mlx5",
              RESET,
              "mlx5_pci_err_detected (Device state|was called)",
              "handling bad device here",
              "reset reload flow aborted",
              "mlx5_pci_enable_device failed",
              "failed recovering from a tx_timeout",
              "couldn.t recover UMR"),
          row(
              "mlx5",
              COMMAND_TIMEOUT,
              "timeout\\. Will cause a leak of a command resource",
              "No done completion",
              "Command completion arrived after timeout",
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
          row("mlx4", STALL, "TX timeout on queue", WATCHDOG),
          row("mthca", FIRMWARE, "Catastrophic error detected"),
          row("bnxt_en", TEMPERATURE, "Chip temperature has gone above the"),
          row(
              "bnxt_en",
              FIRMWARE,
              "(Fatal|Non-fatal) firmware reset event",
              "Firmware not responding",
              "Detected firmware fatal condition",
              "Firmware reset aborted",
              NO_START),
          row("bnxt_en", STALL, "TX timeout detected", WATCHDOG),
          row(
              "bnxt_en",
              RESET,
              "PCI I/O error detected",
              "Cannot re-enable PCI device after reset",
              "Unable to reset FW",
              "A previous firmware reset has not completed",
              "Failed to reinitialize after aborted firmware reset",
              "bnxt_open\\(\\) failed during FW reset"),
          row("bnxt_en", COMMAND_TIMEOUT, "Error \\(timeout: \\d+\\) msg"),
          row("bnxt_en", MODULE, "Unqualified SFP\\+ module detected"),
          row(
              "bnxt",
              COMMAND_TIMEOUT,
              "FW STALL Detected",
              "rcfw timedout",
              "Unres?ponsive rcfw channel",
              "cmdq\\[\\w+]=\\w+ timedout \\(\\d+\\)msec"),
          row(
              "efa",
              COMMAND_TIMEOUT,
              "The device didn.t send any completion for admin cmd",
              "Wait for completion \\(polling\\) timeout",
              "the driver didn.t receive any MSI-X interrupt",
              "Reading register timed out"),
          row(
              "efa",
              FIRMWARE,
              "Device isn.t ready",
              "Reset indication didn.t turn o(n|ff)",
              NO_START),
          row("efa", RESET, "Admin queue is closed"),
          row("hfi1", TEMPERATURE, "Critical temperature reached", "cable temperature too high"),
          row("hfi1", FIRMWARE, "Aborted freeze recovery"),
          row("hfi1", COMMAND_TIMEOUT, "8051 host command \\d+ timeout"),
          row("hfi1", MODULE, "Cable [RT]X channel \\S+ power too (high|low)"),
          row("hns", COMMAND_TIMEOUT, "token 0x\\p{XDigit}+ mailbox 0x\\p{XDigit}+ timeout"),
          row("i40e", TEMPERATURE, "the module does not meet thermal requirements"),
          row(
              "i40e",
              FIRMWARE,
              "Firmware recovery mode detected",
              "due to repeated FW resets",
              NO_START),
          row("i40e", STALL, "tx_timeout: VSI", "tx_timeout recovery level", WATCHDOG),
          row("i40e", COMMAND_TIMEOUT, IRDMA_TIMEOUT),
          row(
              "i40e",
              RESET,
              "tx_timeout recovery unsuccessful",
              "device will be reset",
              "PF reset failed",
              "Rebuild AdminQ failed",
              "rebuild of Main VSI failed",
              "HMC error interrupt",
              "A[RS]Q Critical Error detected",
              "Cannot re-enable PCI device after reset",
              IRDMA_RESET),
          row("i40e", MODULE, "because an unsupported SFP module type was detected"),
          row(
              "ice",
              MODULE,
              "because an unsupported module type was detected",
              "module's power requirements exceed"),
          row(
              "ice",
              FIRMWARE,
              "ice_wait_for_fw timed out",
              "Firmware recovery mode detected",
              NO_START),
          row("ice", STALL, "tx_timeout: VSI", "tx_timeout recovery level", WATCHDOG),
          row("ice", COMMAND_TIMEOUT, IRDMA_TIMEOUT),
          row(
              "ice",
              RESET,
              "tx_timeout recovery unsuccessful",
              "\\breset \\d+ failed",
              "Rebuild failed, unload and reload driver",
              "Error during VSI rebuild",
              "Error resetting device",
              "unrecoverable device error",
              "device is unrecoverable",
              "Cannot re-enable PCI device after reset",
              IRDMA_RESET),
          row("irdma", COMMAND_TIMEOUT, IRDMA_TIMEOUT),
          row("irdma", RESET, IRDMA_RESET),
          row("ionic", FIRMWARE, "FW heartbeat stalled", "Surprise FW stop", NO_START),
          row("ionic", STALL, "Tx Timeout triggered", WATCHDOG),
          row("ionic", RESET, "FW Up: LIFs restart failed"),
          row(
              "ionic",
              COMMAND_TIMEOUT,
              "DEVCMD \\S+ \\(\\d+\\) timeout after",
              "admin command timed out"),
          row("mana", COMMAND_TIMEOUT, "HWC: Request timed out"));

  /** Part of a longer word will not do: "device" ends in "ice". */
  boolean isNamedIn(String entry) {
    for (int at = entry.indexOf(driver); at >= 0; at = entry.indexOf(driver, at + 1)) {
      int end = at + driver.length();
      if ((at == 0 || !Character.isLetterOrDigit(entry.charAt(at - 1)))
          && (end == entry.length() || !Character.isLetter(entry.charAt(end)))) {
        return true;
      }
    }
    return false;
  }

  private static FaultWording row(String driver, AdapterFault.Kind kind, String... messages) {
    return new FaultWording(driver, kind, Pattern.compile(String.join("|", messages)));
  }
}
