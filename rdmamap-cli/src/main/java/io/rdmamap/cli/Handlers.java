package io.rdmamap.cli;

import io.rdmamap.cli.internal.command.Intervals;
import io.rdmamap.cli.internal.command.Subcommand;
import io.rdmamap.cli.internal.output.Output;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionStrategy;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * What picocli calls back. These are not lambdas, because picocli is built for Java 5, and a lambda
 * keeps so old an interface, with every class that implements it, out of the JVM's class archive.
 */
final class Handlers
    implements ITypeConverter<Duration>, IExecutionStrategy, IParameterExceptionHandler {
  private final Output output;

  Handlers(Output output) {
    this.output = output;
  }

  @Override
  public Duration convert(String text) {
    return Intervals.parse(text);
  }

  @Override
  public int execute(ParseResult parsed) {
    List<CommandLine> nested = parsed.asCommandLineList();
    CommandLine innermost = nested.get(nested.size() - 1);
    if (!CommandLine.printHelpIfRequested(parsed)) {
      if (innermost.getCommand() instanceof Subcommand command) {
        command.writeTo(output);
      }
      return new CommandLine.RunLast().execute(parsed);
    } else if (!output.hasFailed()) {
      return 0;
    }
    output.note("rdmamap: cannot write to standard output");
    return statusOf(innermost, Subcommand.FAILED);
  }

  @Override
  public int handleParseException(ParameterException e, String[] args) {
    CommandLine command = e.getCommandLine();
    output.note("rdmamap: " + e.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(e, output.err());
    output.note("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return statusOf(command, Subcommand.WRONG_CALL);
  }

  private static int statusOf(CommandLine command, int failure) {
    return command.getCommand() instanceof Subcommand own ? own.statusOf(failure) : failure;
  }
}
