package io.rdmamap.cli.internal.fleet;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.rdmamap.cli.internal.command.Subcommand;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fleet.Difference;
import io.rdmamap.fleet.FleetComparison;
import io.rdmamap.fleet.HostProfile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rdmamap compare}. */
@Command(
    name = "compare",
    description = "Groups equal hosts, and says how the odd ones differ.",
    footer = {
      "%nIt exits with 1 if a host could not be read at all, and else with 0.",
      "%nExamples:",
      "  for h in $(cat hosts); do ssh $h rdmamap capture - > fleet/$h; done",
      "  rdmamap compare fleet",
    })
public final class CompareCommand extends Subcommand {
  private static final int SHOWN = 6;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE|DIR",
      description =
          "For each host: a capture, a root, a profile, or the output of 'list --json'. Or a folder"
              + " of these.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--ignore",
      paramLabel = "PROPERTY",
      split = ",",
      description = "Do not compare these, such as firmwareVersion.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "Give up on a device of a root that takes longer, such as 5 or 500ms. Default: 20s.")
  private Duration timeout = HostOptions.USUAL_TIMEOUT;

  @Override
  protected int run(Output output) {
    Map<String, HostProfile> hosts = new LinkedHashMap<>();
    Map<String, String> failures = new LinkedHashMap<>();
    named()
        .forEach(
            (host, path) -> {
              try {
                HostProfile profile = Profiles.read(path, timeout);
                for (String property : ignored) {
                  profile = profile.without(property.strip());
                }
                hosts.put(host, profile);
              } catch (RdmaException e) {
                failures.put(host, String.valueOf(e.getMessage()));
                output.note("rdmamap: " + e.getMessage());
              }
            });
    FleetComparison fleet = FleetComparison.of(hosts);
    if (json()) {
      output.json(toJson(fleet, failures));
    } else if (!hosts.isEmpty()) {
      print(fleet, hosts, output);
    }
    return failures.isEmpty() ? 0 : FAILED;
  }

  /** Names each host after its file, or its whole path where two files have one name. */
  private Map<String, Path> named() {
    Multiset<String> names = HashMultiset.create();
    List<Path> files = paths.stream().flatMap(path -> Profiles.hostsIn(path).stream()).toList();
    files.stream().distinct().forEach(path -> names.add(fileName(path)));
    Map<String, Path> named = new LinkedHashMap<>();
    files.forEach(
        path -> named.put(names.count(fileName(path)) > 1 ? "" + path : fileName(path), path));
    return named;
  }

  private static String fileName(Path path) {
    return Objects.requireNonNullElse(path.toAbsolutePath().normalize().getFileName(), path)
        .toString();
  }

  private static Object toJson(FleetComparison fleet, Map<String, String> failures) {
    return Json.object(
        "groups",
        Json.array(fleet.groups(), hosts -> Json.object("hosts", hosts)),
        "differences",
        Json.array(fleet.differences().entries(), odd -> toJson(odd.getKey(), odd.getValue())),
        "incomplete",
        fleet.incomplete(),
        "failures",
        Json.array(
            failures.entrySet(), f -> Json.object("host", f.getKey(), "message", f.getValue())));
  }

  private static Object toJson(String host, Difference odd) {
    return Json.object(
        "host", host,
        "device", odd.device(),
        "port", odd.port(),
        "property", odd.property(),
        "value", odd.value(),
        "usual", odd.usual());
  }

  private static void print(FleetComparison fleet, Map<String, HostProfile> hosts, Output output) {
    HostProfile largest = requireNonNull(hosts.get(fleet.groups().get(0).get(0)));
    for (int i = 0; i < fleet.groups().size(); i++) {
      List<String> group = fleet.groups().get(i);
      String size = group.size() == 1 ? "1 host" : group.size() + " hosts";
      output.line("Group " + (i + 1) + ", " + size + ": " + some(group, ", ", SHOWN));
      List<Difference> apart = requireNonNull(hosts.get(group.get(0))).differencesFrom(largest);
      if (i > 0 && !apart.isEmpty() && !fleet.differences().containsKey(group.get(0))) {
        output.line("  Unlike group 1: " + some(apart, "; ", 2));
      }
    }
    Table table = new Table("HOST", "DEVICE", "PORT", "PROPERTY", "VALUE", "USUAL");
    fleet
        .differences()
        .forEach(
            (host, odd) ->
                table.row(
                    host, odd.device(), odd.port(), odd.property(), odd.value(), odd.usual()));
    output.line("");
    if (table.isEmpty()) {
      output.line("No host is odd.");
    } else {
      table.print(output);
    }
    if (!fleet.incomplete().isEmpty()) {
      output.line(
          "Not all could be read, and so compared, on " + some(fleet.incomplete(), ", ", SHOWN));
    }
  }

  private static String some(List<?> all, String separator, int most) {
    List<String> first = all.stream().limit(most).map(Object::toString).toList();
    return String.join(separator, first)
        + (all.size() > most ? " and " + (all.size() - most) + " more" : "");
  }
}
