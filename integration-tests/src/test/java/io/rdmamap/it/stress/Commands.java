package io.rdmamap.it.stress;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.rdmamap.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A call of every command that ends by itself. A new command joins without a change here. */
final class Commands {
  private static final Pattern ROW = Pattern.compile("(?m)^  (\\S+)");

  private Commands() {}

  static List<String> all() {
    List<String> calls = new ArrayList<>();
    StringWriter text = new StringWriter();
    run(new PrintWriter(text), new PrintWriter(text), "--help");
    String help = text.toString();
    for (Matcher row =
            ROW.matcher(help.substring(help.indexOf("Commands:"), help.indexOf("Examples:")));
        row.find(); ) {
      String name = row.group(1);
      if (name.equals("serve") || name.equals("kubernetes-driver")) {
        continue;
      }
      calls.add(
          switch (name) {
            case "watch" -> "watch --count 1 --interval 10ms";
            case "doctor" -> "doctor --verbose --interval 10ms";
            case "events" -> "events --for 10ms";
            case "capture" -> "capture -";
            case "cross-check" ->
                name + " " + System.getProperty("java.io.tmpdir") + "/rdmamap-test.capture";
            default -> name;
          });
    }
    checkState(calls.contains("list"), "the help names no commands");
    return calls;
  }

  static int run(PrintWriter out, PrintWriter err, String call) {
    return Main.run(out, err, Splitter.on(' ').splitToList(call).toArray(new String[0]));
  }

  /** Returns what all the commands print, in each form, less what differs from run to run. */
  static String transcript() {
    List<String> calls = new ArrayList<>();
    for (String call : all()) {
      calls.add(call + " --help");
      calls.add(call + " --simulate SRIOV_HOST");
      calls.add(call + " --simulate laptop --json");
    }
    calls.add("list --simulate gpu-node");
    calls.add("lanes --interval 12.5MS --simulate roce-server");
    calls.add("counters --total DEVICE --simulate laptop");
    calls.add("doctor --interval 10ms --expect-ports 12 --expect-rate 400 --simulate laptop");
    StringWriter text = new StringWriter();
    PrintWriter both = new PrintWriter(text);
    for (String call : calls) {
      both.println(call + " gave " + run(both, both, call));
    }
    return text.toString()
        .replaceAll("(?m)^rdma_sample_duration\\w* [\\d.E-]+$", "")
        .replaceAll("(?s)(\"rdma_sample_duration.*?\"value\" : )[\\d.E-]+", "$1")
        .replaceAll("\"\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\"", "");
  }

  public static void main(String[] args) {
    String proof = String.format(Locale.getDefault(), "%S%d\n", "i", 1);
    System.out.writeBytes((proof + transcript()).getBytes(UTF_8));
    System.out.flush();
  }
}
