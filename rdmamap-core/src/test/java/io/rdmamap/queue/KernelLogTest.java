package io.rdmamap.queue;

import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Splitter;
import io.rdmamap.device.PciAddress;
import io.rdmamap.device.PortId;
import io.rdmamap.device.RdmaDevice;
import io.rdmamap.device.RdmaException;
import io.rdmamap.device.RdmaPort;
import io.rdmamap.internal.value.DeviceBuilder;
import io.rdmamap.internal.value.FunctionBuilder;
import io.rdmamap.internal.value.PortBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelLogTest {
  private static final String RXE = "rxe0: cq#2 rxe_cq_post: queue full";
  private static final List<RdmaDevice> DEVICES =
      List.of(
          pci("smi1", "0000:3b:00.0"),
          pci("uplink", "0000:3b:00.0"),
          DeviceBuilder.from(pci("mlx5_2", "0000:3b:00.0")).auxiliaryId("mlx5_core.sf.2").build(),
          pci("ibp6s0", "0000:06:00.0"),
          pci("hns_0", "0000:7d:00.0"),
          pci("hns_1", "0000:7d:00.1"),
          DeviceBuilder.of("rxe0").build());

  private static RdmaDevice pci(String name, String address) {
    return DeviceBuilder.of(name)
        .pciFunction(FunctionBuilder.of(PciAddress.parse(address)).build())
        .build();
  }

  private static List<CqOverrun> read(byte[] log) {
    return KernelLog.cqOverruns(new ByteArrayInputStream(log), DEVICES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mlx4_core 0000:06:00.0: CQ overrun on CQN 000087|mlx4|ibp6s0|135
          ib_mthca 0000:06:00.0: CQ overrun on CQN 00008a|mthca|ibp6s0|138
          mlx5_core 0000:3b:00.0: cq_err_event_notifier:515:(pid 0): CQ error on CQN 0x87, syndrome 0x1|mlx5|uplink|135
          mlx5_core.sf mlx5_core.sf.2: f:515:(pid 0): CQ error on CQN 0x87, syndrome 0x1|mlx5|mlx5_2|135
          mlx5_core.sf mlx5_core.sf.21: f:515:(pid 0): CQ error on CQN 0x87, syndrome 0x1|mlx5||135
          mlx4_core 0000:07:00.0: CQ overrun on CQN 000087|mlx4||135
          rxe0: cq#12 rxe_cq_post: queue full|rxe|rxe0|12
          myrxe0: cq#12 rxe_cq_post: queue full|rxe||12
          hns3 0000:7d:00.1 hns_0: CQ 0x1f overflow|hns|hns_1|31
          hfi1 0000:06:00.0: hfi1_0: CQ is full!|rdmavt|ibp6s0|
          iw_cxgb4: cq overflow cqid 1025|cxgb4||1025
          [qedr_iw_qp_event:304(qedr0)]QP error received: QED_IWARP_EVENT_CQ_OVERFLOW|qedr||
          """)
  void eachDriversLineIsTiedToItsDevice(String line, String driver, String device, Long cq) {
    CqOverrun overrun = getOnlyElement(KernelLog.cqOverruns("[    5.000000] " + line, DEVICES));
    assertThat(overrun.driver()).isEqualTo(driver);
    assertThat(overrun.device().orElse(null)).isEqualTo(device);
    assertThat(overrun.driverCqNumber().stream().boxed().findAny().orElse(null)).isEqualTo(cq);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        RXE,
        "[   61.250000] " + RXE,
        "<3>[   61.250000][  T315] " + RXE,
        "kern  :err   : [Fri Dec 25 06:02:11 2026] " + RXE,
        "3,812,61250000,-;" + RXE,
        "Dec 25 06:02:11 node1 kernel: [   61.250000] " + RXE,
        "2026-12-25T06:02:11.000001+00:00 node1 kernel: message repeated 3 times: [ " + RXE + "]",
        "{\"PRIORITY\":\"3\",\"MESSAGE\":\"" + RXE + "\",\"_TRANSPORT\":\"kernel\"}",
        "    MESSAGE=" + RXE,
        "\033[32m[   61.250000] \033[0m\033[33mrxe0: \033[0m\033[31mcq#2 rxe_cq_post: queue full",
        "rxe0: \033[01;31m\033[Kcq\033[m\033[K#2 rxe_\033[01;31m\033[Kcq\033[m\033[K_post: queue full",
        "\ufeffrxe0:\u00a0cq#2\trxe_cq_post:  queue full  ",
      })
  void everyFormOfLogIsRead(String line) {
    CqOverrun overrun = getOnlyElement(KernelLog.cqOverruns("first\r\n\r\n" + line, DEVICES));
    assertThat(overrun.device()).hasValue("rxe0");
    assertThat(overrun.lineNumber()).isEqualTo(3);
    assertThat(overrun.line()).contains(RXE);
    assertThat(overrun.uptime().orElse(null))
        .isEqualTo(line.contains("250000") ? Duration.ofMillis(61_250) : null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mlx4_core 0000:06:00.0: CQ access violation on CQN 000087",
        "mlx5_core 0000:3b:00.0: f:1:(pid 0): CQ error on CQN 0x87, syndrome 0x2",
        "mlx5_core 0000:3b:00.0: f:1:(pid 0): CQ error on CQN 0x87, syndrome 0x10",
        "rxe0: qp#17 post_one_send: send queue full",
        "rxe_cq_post: 22 callbacks suppressed",
        "Dec 25 06:02:11 node1 sudo[812]: COMMAND=/usr/bin/grep " + RXE,
      })
  void lookalikesAreNotOverruns(String line) {
    assertThat(KernelLog.cqOverruns("[ 1.000000] " + line, DEVICES)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "ISO-8859-1"})
  void savedLogsGiveTheSameResult(String charset) throws IOException {
    String log = "caf\u00e9\r\n" + RXE + "\r\n";
    byte[] bytes = log.getBytes(Charset.forName(charset));
    var zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }
    CqOverrun expected = getOnlyElement(KernelLog.cqOverruns(log, DEVICES));
    assertThat(read(bytes)).containsExactly(expected);
    assertThat(read(zipped.toByteArray())).containsExactly(expected);
  }

  @Test
  void gzipThatStopsInItsHeaderSaysSo() {
    var log = new ByteArrayInputStream(new byte[] {0x1f, (byte) 0x8b});
    assertThat(assertThrows(RdmaException.class, () -> KernelLog.cqOverruns(log, List.of())))
        .hasMessageThat()
        .isEqualTo("cannot read the kernel log: it is cut short");
  }

  @Test
  void whatIsNotTextIsRefusedRatherThanFoundClean() {
    assertThat(assertThrows(RdmaException.class, () -> read("LPKSHHRH".getBytes(UTF_8))))
        .hasMessageThat()
        .contains("journalctl");
    assertThat(assertThrows(RdmaException.class, () -> read(new byte[17 << 20])))
        .hasMessageThat()
        .contains("longer than 16 MiB");
    assertThat(read(new byte[0])).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POWER|mlx5_core|mlx5_pcie_event:301:(pid 9): Detected insufficient power on the PCIe slot (27W).
          POWER|mlx5_core|port_module:257:(pid 0): Port module event[error]: module 0, Cable error, One or more network ports have been powered down due to insufficient/unadvertised power on the PCIe slot
          TEMPERATURE|mlx5_core|temp_warn:173:(pid 0): High temperature on sensors with bit set 0 1
          TEMPERATURE|mlx5_core|port_module:257:(pid 0): Port module event[error]: module 0, Cable error, High Temperature
          MODULE|mlx5_core|port_module:257:(pid 0): Port module event[error]: module 1, Cable error, Bad or shorted cable/module
          FIRMWARE|mlx5_core|poll_health:801:(pid 0): device's health compromised - reached miss count
          FIRMWARE|mlx5_core|print_health_info:431:(pid 0): Health issue observed, firmware internal error, severity(3) ERROR:
          COMMAND_TIMEOUT|mlx5_core|wait_func:1186:(pid 7): ACCESS_REG(0x805) timeout. Will cause a leak of a command resource
          COMMAND_TIMEOUT|mlx5_core|cb_timeout_handler:878:(pid 42): cmd[3]: DESTROY_MKEY(0x202) Async, timeout. Will cause a leak of a command resource
          COMMAND_TIMEOUT|mlx5_core|wait_func_handle_exec_timeout:1128:(pid 7): cmd[0]: CREATE_UCTX(0xa04) No done completion
          COMMAND_TIMEOUT|bnxt_en|QPLIB: cmdq[0x12]=0x3 timedout (20000)msec
          STALL|mlx5_core|TX timeout detected
          STALL|mlx5_core|NETDEV WATCHDOG: CPU: 12: transmit queue 3 timed out 15000 ms
          STALL|bnxt_en|TX timeout detected, starting reset task!
          STALL|ice|tx_timeout recovery level 1, txqueue 4
          STALL|i40e|tx_timeout: VSI_seid: 390, Q 4, NTC: 0x1, HWB: 0x1, NTU: 0x9, TAIL: 0x9, INT: 0x1
          STALL|ionic|Tx Timeout triggered - txq 2
          RESET|mlx5_core|mlx5_pci_err_detected Device state = 1 health sensors: 1 pci_status: 1. Enter
          RESET|bnxt_en|PCI I/O error detected
          RESET|efa|Admin queue is closed
          RESET|ice|Requesting a reset
          RESET|ice|critical PE Error, GLPE_CRITERR=0x00011424
          RESET|ice|Rebuild failed, unload and reload driver
          RESET|i40e|tx_timeout recovery unsuccessful, device is in non-recoverable state.
          RESET|ionic|FW Up: LIFs restart failed - err -5
          FIRMWARE|mlx5_core|probe with driver mlx5_core failed with error -110
          FIRMWARE|bnxt_en|Non-fatal firmware reset event, data1: 0x301, data2: 0x0
          FIRMWARE|efa|Device isn't ready, can't reset device
          COMMAND_TIMEOUT|efa|Reading register timed out. expected: req id[7] offset[0x58]
          COMMAND_TIMEOUT|ice|[Create QP Cmd Error][op_code=4] status=-110 waiting=1 completion_err=0 maj=0x0 min=0x0
          COMMAND_TIMEOUT|ionic|admin command timed out, aq 0 after: 2001ms
          |ice|[Modify QP Cmd Error][op_code=8] status=-5 waiting=1 completion_err=1 maj=0xffff min=0x8
          |ice|VSI rebuilt. VSI index 0, type ICE_VSI_PF
          |ice|PTP reset successful
          |ice|Rebuild failed with new queues, try with current number of queues
          |ice|abnormal ae_id = 0x50a bool qp=1 qp_id = 4, ae_src=5
          |mlx5_core|PCI Sync FW Update Reset Ack. Device reset is expected.
          |mlx5_core|Waiting for FW pre-initializing, timeout abort in 100s (0x87000000)
          |mlx5_core|mlx5_health_try_recover:375:(pid 9): health recovery succeeded
          |bnxt_en|Live firmware reset event, data1: 0x401, data2: 0x0
          |bnxt_en|Device requests max timeout of 100 seconds, may trigger hung task watchdog
          |efa|Failed to process command REG_MR (opcode 7) err -22
          |ionic|FW Down: Stopping LIFs
          |ionic|FW heartbeat restored at 72
          |r8169|default device transmit queue 0 timed out
          |bnxt_en|QPLIB: cmdq[0x12]=0x3 status 0x1
          TEMPERATURE|mlx4_core|Temperature Threshold was reached! Threshold: 105 celsius degrees
          COMMAND_TIMEOUT|mlx4_core|command 0x24 timed out (go bit not cleared)
          FIRMWARE|mlx4_core|Internal error detected:
          TEMPERATURE|bnxt_en|Chip temperature has gone above the critical thermal threshold!
          FIRMWARE|bnxt_en|Fatal firmware reset event, data1: 0x201, data2: 0x0
          COMMAND_TIMEOUT|bnxt_en|__wait_for_resp: FW STALL Detected. cmdq[0x1]=0x3 waited (102 > 100) msec
          COMMAND_TIMEOUT|efa|The device didn't send any completion for admin cmd REG_MR(7) status 0
          MODULE|ice|The module's power requirements exceed the device's power supply. Cannot start link
          FIRMWARE|ionic|FW heartbeat stalled at 71
          |mlx5_core|PCIe slot advertised sufficient power (75W).
          |mlx5_core|PCIe slot power capability was not advertised.
          |mlx5_core|Port module event: module 0, Cable unplugged
          |mlx5_core|print_health_info:431:(pid 0): Health issue observed, firmware internal error, severity(5) NOTICE:
          |mlx5_core|wait_func_handle_exec_timeout:1151:(pid 7): cmd[0]: NOP(0x80d) recovered after timeout
          |bnxt_en|Chip temperature has gone below the warning thermal threshold!
          |bnxt_en|Solicited firmware reset event, data1: 0x101, data2: 0x0
          |megaraid_sas|command 0x24 timed out
          """)
  void faultsHaveAKindAndADevice(AdapterFault.Kind kind, String driver, String message) {
    String line = "[ 7.000000] " + driver + " 0000:3b:00.0: " + message;
    assertThat(
            KernelLog.read(line, DEVICES).adapterFaults().stream()
                .map(fault -> fault.kind() + " " + fault.device().orElseThrow()))
        .containsExactlyElementsIn(kind == null ? List.of() : List.of(kind + " uplink"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dmesg: read kernel buffer failed: Operation not permitted",
        "dmesg: klogctl: Operation not permitted",
        "dmesg: Lesen des Kernelpuffers ist fehlgeschlagen: Die Operation ist nicht erlaubt",
        "Hint: You are currently not seeing messages from other users and the system.\n  Users in",
        "No journal files were opened due to insufficient permissions.",
        "No journal files were found.\n-- No entries --",
        "Failed to parse timestamp: soon",
        "sh: 1: dmesg: not found",
        "Keine Berechtigung",
        "cat: /var/log/kern.log: Keine Berechtigung",
        "bash: ligne 1: dmesg : commande introuvable",
        "sudo: \u30d1\u30b9\u30ef\u30fc\u30c9\u304c\u5fc5\u8981\u3067\u3059",
        "Last login: Sat Jan 2 11:00:00 2027 from 192.0.2.1\nPermiso denegado",
        "Warning: Permanently added '[192.0.2.11]:2222' to the list\nAccesso negato",
        "E0102 11:00:00.123456 812 memcache.go:265] couldn't get the server's API group list",
        "sudo: a terminal is required to read the password\nsudo: a password is required",
        "cat: /var/log/kern.log: Permission denied",
        "ops is not in the sudoers file.\nThis incident has been reported to the administrator.",
        "Sorry, user ops is not allowed to execute '/usr/bin/dmesg' as root on n1.",
        "Specifying boot ID or boot offset has no effect, no persistent journal was found.",
        "Host key verification failed.",
        "Error from server (Forbidden): pods \"x\" is forbidden: User \"a\" cannot create resource",
        "error: You must be logged in to the server (Unauthorized)",
        "Error response from daemon: No such container: probe",
        "Unable to connect to the server: dial tcp 192.0.2.1:6443: i/o timeout",
        "The connection to the server n1:6443 was refused - did you specify the right host or port?",
        "ssh: Could not resolve hostname n1: Name or service not known",
        "n1: ssh: connect to host n1 port 22: No route to host",
        "Connection closed by 192.0.2.1 port 22",
      })
  void aToolsRefusalIsNotACleanLog(String text) {
    assertThat(assertThrows(RdmaException.class, () -> read((text + "\r\n").getBytes(UTF_8))))
        .hasMessageThat()
        .contains(text.lines().findFirst().orElseThrow());
    assertThat(KernelLog.cqOverruns(text + "\n" + RXE, DEVICES)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Warning: Permanently added 'n1' (ED25519) to the list of known hosts.\n%s",
        "Defaulted container \"app\" out of: app, init\n%s\ncommand terminated with exit code 127",
        "Authorised use only\nQuestions: ask the operators\n%s\nConnection to n1 closed.",
      })
  void aNoticeBeforeAnErrorMakesNoLog(String form) {
    for (String error :
        List.of(
            "root@n1: Permission denied (publickey).", "bash: line 1: dmesg: command not found")) {
      assertThat(
              assertThrows(RdmaException.class, () -> read(form.formatted(error).getBytes(UTF_8))))
          .hasMessageThat()
          .contains(error);
    }
    assertThat(read(form.formatted("[ 1.000000] EXT4-fs: mounted").getBytes(UTF_8))).isEmpty();
  }

  @Test
  void aWarningBeforeALogIsNoRefusal() {
    String unstamped = "usb 1-1: new device\n".repeat(50) + "nfs: Permission denied";
    assertThat(KernelLog.read(unstamped, DEVICES).isBlank()).isFalse();
    String log = "sudo: unable to resolve host n1\n[ 1.000000] EXT4-fs: Permission denied";
    assertThat(KernelLog.read(log, DEVICES).isBlank()).isFalse();
    assertThat(KernelLog.read("\n-- No entries --\n", DEVICES).isBlank()).isTrue();
  }

  @Test
  void anyCompressedDataIsRefused() throws IOException {
    assertThat(assertThrows(RdmaException.class, () -> read("BZh11AY&SY".getBytes(UTF_8))))
        .hasMessageThat()
        .contains("bzip2");
    var packed = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(packed)) {
      for (int i = 0; i < 50; i++) {
        out.write(("[ " + i * 7919 + ".000000] " + RXE + "\n").getBytes(UTF_8));
      }
    }
    assertThat(assertThrows(RdmaException.class, () -> read(packed.toByteArray())))
        .hasMessageThat()
        .contains("not text");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{\"msg\":\"|\"},{\"msg\":\"|\"}]", "{\"log\":\"|\\n|\"}", "| |"})
  void aWholeLogOnOneLineIsRead(String form) {
    List<String> parts = Splitter.on('|').splitToList(form);
    List<String> messages = new ArrayList<>();
    messages.add("[ 1.000000] mlx4_core 0000:06:00.0: CQ overrun on CQN 000087");
    messages.addAll(Collections.nCopies(500, "[ 2.000000] pci 0000:3b:00.0: enabled"));
    messages.add("[ 3.000000] " + RXE);
    List<CqOverrun> found =
        read((parts.get(0) + String.join(parts.get(1), messages) + parts.get(2)).getBytes(UTF_8));
    assertThat(found.stream().map(overrun -> overrun.device().orElseThrow()))
        .containsExactly("ibp6s0", "rxe0");
    assertThat(found.get(1).line()).isEqualTo("[ 3.000000] " + RXE);
  }

  @Test
  void aTagCountsOnlyBeforeTheDriver() {
    String fault =
        "mlx5_core.sf mlx5_core.sf.2: f:1:(pid 7): cmd[0]: NOP(0x80d) No done completion";
    assertThat(
            getOnlyElement(KernelLog.read("n1 kernel: " + fault, DEVICES).adapterFaults()).device())
        .hasValue("mlx5_2");
    assertThat(
            KernelLog.read("Jan 2 03:04:05 mlx5-n1 agent[812]: " + fault, DEVICES).adapterFaults())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[Sa Jan  2 06:02:11 2027] OOM killer enabled.",
        "[Jan 2 06:02] OOM killer enabled.",
        "[  +0.000012] OOM killer enabled.",
        "2027-01-02T06:02:11,000001+00:00 OOM killer enabled.",
        "6,812,61250000,-;OOM killer enabled.",
        "<6>OOM killer enabled.",
        "kern  :info  : OOM killer enabled.",
        "Jan 02 06:02:11 n1 kernel: OOM killer enabled.",
        "{\"MESSAGE\":\"OOM killer enabled.\"}",
        "mlx5_core 0000:3b:00.0 eth1: Link up",
        "[Fri Dec 25 06:02:11 2026] This CPU is not supported.",
        "This CPU is not supported.\nusb 1-1: new high-speed USB device number 2",
        "sudo: unable to resolve host n1\n[ 1.000000] Bridge firewalling registered",
        "\1\2serial noise\n[ 1.000000] Linux version 6.12.0",
      })
  void aQuietLogInAnyFormIsNoRefusal(String text) {
    KernelLog log = KernelLog.read(text, DEVICES);
    assertThat(log.isBlank()).isFalse();
    assertThat(log.doubt()).isEmpty();
  }

  @Test
  void compressionThatKeepsMostOfTheTextIsRefused() {
    String blocks = "[ 1.100000] usb 1-1: new device\37\20\36 number 2\25".repeat(5);
    assertThat(assertThrows(RdmaException.class, () -> read(blocks.getBytes(UTF_8))))
        .hasMessageThat()
        .contains("not text");
    assertThat(assertThrows(RdmaException.class, () -> read("\4\"M\30d@[ 1.1".getBytes(UTF_8))))
        .hasMessageThat()
        .contains("lz4");
  }

  @Test
  void aFaultDoesNotClearADoubtfulLogOfOverruns() {
    String fault = "ionic 0000:77:00.0: FW heartbeat stalled at 71";
    String partial = "Hint: You are currently not seeing messages from the system.\n" + fault;
    assertThat(KernelLog.read(partial, DEVICES).doubt().orElseThrow()).contains("Hint");
    assertThrows(RdmaException.class, () -> KernelLog.cqOverruns(partial, DEVICES));
    assertThat(KernelLog.cqOverruns(fault, DEVICES)).isEmpty();
  }

  @Test
  void aLockupCountsOnlyIfTheProcessorWasInTheDriver() {
    String lockup =
        "[ 9.000001] watchdog: BUG: soft lockup - CPU#12 stuck for 26s! [swapper/12:0]\n";
    String modules = "[ 9.000002] Modules linked in: mlx5_ib mlx5_core\n";
    String inDriver = "[ 9.000003] RIP: 0010:mlx5e_poll_ico_cq+0x8b/0x1a0 [mlx5_core]\n";
    String elsewhere = "[ 9.000003] RIP: 0010:xfs_trans_commit+0x8b/0x1a0 [xfs]\n";
    AdapterFault fault =
        getOnlyElement(KernelLog.read(lockup + modules + inDriver, DEVICES).adapterFaults());
    assertThat(fault.kind()).isEqualTo(AdapterFault.Kind.STALL);
    assertThat(fault.lineNumber()).isEqualTo(3);
    String pasted = (lockup + inDriver).replace(' ', '\u00a0').replace('-', '\u2013');
    assertThat(KernelLog.read(pasted, DEVICES).adapterFaults()).hasSize(1);
    assertThat(KernelLog.read(lockup + modules + elsewhere + inDriver, DEVICES).adapterFaults())
        .isEmpty();
  }

  @Test
  void anOldWatchdogLineIsTiedToItsDeviceByTheNetdev() {
    RdmaPort port = PortBuilder.of(new PortId("mlx5_0", 1)).netdevs(List.of("eth1")).build();
    RdmaDevice device = DeviceBuilder.of("mlx5_0").ports(List.of(port)).build();
    String line = "[ 9.000001] NETDEV WATCHDOG: eth1 (mlx5_core): transmit queue 3 timed out";
    assertThat(getOnlyElement(KernelLog.read(line, List.of(device)).adapterFaults()).device())
        .hasValue("mlx5_0");
  }

  @Test
  void aLongLogIsCountedInFewEntriesAndLosesNoDevice() {
    var text = new StringBuilder();
    for (int i = 0; i < 5000; i++) {
      String stranger = "mlx5_core %04x:01:00.0: ".formatted(i + 1);
      text.append(stranger + "CQ error on CQN 0x" + i + ", syndrome 0x1\n");
      text.append(stranger + "TX timeout detected\n");
      text.append(i == 2500 ? RXE + "\nmlx5_core 0000:3b:00.0: TX timeout detected\n" : "");
    }
    KernelLog log = KernelLog.read(text, DEVICES);
    assertThat(log.cqOverruns().size()).isAtMost(2002);
    assertThat(log.adapterFaults().size()).isAtMost(2002);
    assertThat(log.cqOverruns().stream().mapToLong(CqOverrun::count).sum()).isEqualTo(5001);
    assertThat(log.adapterFaults().stream().mapToLong(AdapterFault::count).sum()).isEqualTo(5001);
    assertThat(log.cqOverruns().stream().flatMap(each -> each.device().stream()))
        .containsExactly("rxe0");
    assertThat(log.adapterFaults().stream().flatMap(each -> each.device().stream()))
        .containsExactly("uplink");
    assertThat(log.cqOverruns().stream().map(CqOverrun::lineNumber).toList()).isInOrder();
  }
}
