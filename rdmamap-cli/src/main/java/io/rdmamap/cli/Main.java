package io.rdmamap.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rdmamap.cli.internal.cable.CablesCommand;
import io.rdmamap.cli.internal.capture.CaptureCommand;
import io.rdmamap.cli.internal.command.Subcommand;
import io.rdmamap.cli.internal.command.Version;
import io.rdmamap.cli.internal.counter.CountersCommand;
import io.rdmamap.cli.internal.counter.WatchCommand;
import io.rdmamap.cli.internal.crosscheck.CrossCheckCommand;
import io.rdmamap.cli.internal.driver.DriverCommand;
import io.rdmamap.cli.internal.event.EventsCommand;
import io.rdmamap.cli.internal.export.ExportCommand;
import io.rdmamap.cli.internal.fabric.FabricCommand;
import io.rdmamap.cli.internal.fleet.CompareCommand;
import io.rdmamap.cli.internal.fleet.ProfileCommand;
import io.rdmamap.cli.internal.health.DoctorCommand;
import io.rdmamap.cli.internal.host.HostOptions;
import io.rdmamap.cli.internal.inventory.ListCommand;
import io.rdmamap.cli.internal.lane.LanesCommand;
import io.rdmamap.cli.internal.metrics.MetricsCommand;
import io.rdmamap.cli.internal.metrics.ServeCommand;
import io.rdmamap.cli.internal.output.Destination;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.placement.EndpointsCommand;
import io.rdmamap.cli.internal.placement.EnvCommand;
import io.rdmamap.cli.internal.placement.TopologyCommand;
import io.rdmamap.cli.internal.qos.QosCommand;
import io.rdmamap.cli.internal.resource.ConnectionsCommand;
import io.rdmamap.cli.internal.resource.QueuesCommand;
import io.rdmamap.cli.internal.settings.SettingsCommand;
import io.rdmamap.json.StateFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The command's entry point. */
@Command(
    name = "rdmamap",
    description =
        "Shows what RDMA hardware this Linux host has, how it is wired and how it is doing.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExamples:",
      "  rdmamap list                      devices, ports and netdevs",
      "  rdmamap counters --json           every counter, for a script",
      "  rdmamap watch --device mlx5_0     live rates",
      "  rdmamap COMMAND --help            a command's options and examples",
    })
public final class Main {
  /** The commands, in the order of the help. Each is a {@link Subcommand} or a group of them. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          ListCommand.class,
          CountersCommand.class,
          WatchCommand.class,
          EventsCommand.class,
          LanesCommand.class,
          QosCommand.class,
          CablesCommand.class,
          ConnectionsCommand.class,
          QueuesCommand.class,
          EndpointsCommand.class,
          TopologyCommand.class,
          EnvCommand.class,
          SettingsCommand.class,
          FabricCommand.class,
          DoctorCommand.class,
          ProfileCommand.class,
          CompareCommand.class,
          ExportCommand.class,
          DriverCommand.class,
          MetricsCommand.class,
          ServeCommand.class,
          CaptureCommand.class,
          CrossCheckCommand.class);

  private Main() {}

  /** Runs the command and exits with its status. */
  public static void main(String[] args) {
    warmUp(args);
    Runtime.getRuntime().addShutdownHook(new Thread(StateFile::abandonWrites));
    // No option has these types, and picocli would load some fifty classes to convert them.
    System.setProperty("picocli.converters.excludes", "java.(sql|time).*");
    // Looking for Groovy would open the jar, which a run from the class archive otherwise never
    // does.
    System.setProperty("picocli.disable.closures", "true");
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    int status =
        run(
            new Output(out, err, Destination.ofStandardOutput(), Destination.ofStandardError()),
            args);
    // A thread that is stuck in a driver keeps the process, and so its pipes, from ending. Closing
    // them here lets whoever reads the answer see its end.
    out.close();
    err.close();
    System.exit(status);
  }

  /**
   * The JDK generates a class for each type of annotation that is read, which takes about as long
   * as loading picocli, so another core does it meanwhile.
   */
  private static void warmUp(String[] args) {
    new Thread(
            () -> {
              commandsFor(args);
              for (Field option : HostOptions.class.getDeclaredFields()) {
                var unused = option.getAnnotations();
              }
            })
        .start();
  }

  /** Runs the command inside this process, as if into a file, and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    return run(new Output(out, err, Destination.FILE), args);
  }

  static int run(Output output, String... args) {
    List<Class<?>> commands = commandsFor(args);
    CommandLine line =
        new CommandLine(commands.size() > 1 ? new Main() : CommandSpec.create().name("rdmamap"));
    for (Class<?> command : commands) {
      line.addSubcommand(command);
    }
    Handlers handlers = new Handlers(output);
    int status =
        line.setOut(output.out())
            .setErr(output.err())
            .setColorScheme(
                CommandLine.Help.defaultColorScheme(
                    output.hasColor() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(Duration.class, handlers)
            .setParameterExceptionHandler(handlers)
            .setExecutionStrategy(handlers)
            .execute(args);
    output.out().flush();
    output.err().flush();
    return status;
  }

  /** Modelling a command costs more than reading a host, so only help and errors model all. */
  static List<Class<?>> commandsFor(String... args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return List.of(command);
      }
    }
    return COMMANDS;
  }
}
