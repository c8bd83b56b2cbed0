package io.rdmamap.cli.internal.crosscheck;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.rdmamap.RdmaHost;
import io.rdmamap.capture.Capture;
import io.rdmamap.cli.internal.command.HostCommand;
import io.rdmamap.cli.internal.crosscheck.Comparison.Result;
import io.rdmamap.cli.internal.host.Target;
import io.rdmamap.cli.internal.output.Json;
import io.rdmamap.cli.internal.output.Output;
import io.rdmamap.cli.internal.output.Table;
import io.rdmamap.device.RdmaException;
import io.rdmamap.fabric.Fabric;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code rdmamap cross-check}. */
@Command(
    name = "cross-check",
    description =
        "Checks our answers against ibstat, rdma and perfquery, and saves a masked capture.",
    footer = {
      "%nIt only reads, and skips a tool that is not installed. The results are masked",
      "too, and are saved in the capture. perfquery usually needs root.",
      "%nExit status: 0 all that was compared agreed, 1 something differed or failed,",
      "2 a wrong call, 3 nothing could be compared.",
      "%nExamples:",
      "  sudo rdmamap cross-check my-host.capture",
    })
public final class CrossCheckCommand extends HostCommand {
  private static final int NOTHING_COMPARED = 3;

  @Parameters(paramLabel = "FILE", description = "The capture to write or replace.")
  private @Nullable Path file;

  @Option(names = "--verbose", description = "Also list each value that agreed, as JSON does.")
  private boolean verbose;

  @Override
  protected int run(Target target, Output output) {
    Path destination = requireNonNull(file);
    checkArgument(!destination.toString().equals("-"), "name a file for the capture");
    CrossCheck check = new CrossCheck(toolsFor(target.host()));
    Capture capture = Capture.builder(target.host()).masked().section(check).take();
    capture.writeTo(destination);

    List<Comparison> all = check.comparisons();
    // The problems' own words are not masked, but the capture's list of them is.
    boolean complete = capture.problems().isEmpty();
    if (json()) {
      output.json(
          Json.object(
              "file", destination.toString(),
              "complete", complete,
              "comparisons", Json.array(all, CrossCheckCommand::toJson)));
    } else {
      print(all, output);
      output.line("Saved a masked capture, with these results, to " + destination + ".");
      if (!complete) {
        output.line("It is incomplete; its first lines say where.");
      }
      output.line("Read it, then attach it to an issue, whether or not anything differed.");
    }
    if (count(all, Result.DIFFERED) > 0) {
      return FAILED;
    }
    return count(all, Result.AGREED) > 0 ? 0 : NOTHING_COMPARED;
  }

  private static Tools toolsFor(RdmaHost host) {
    return command -> {
      try {
        return Fabric.askTool(host, command);
      } catch (RdmaException e) {
        throw new Tools.NoAnswer(String.valueOf(e.getMessage()));
      }
    };
  }

  private static Object toJson(Comparison one) {
    return Json.object(
        "result", Ascii.toLowerCase(one.result().name()),
        "tool", one.tool(),
        "subject", one.subject(),
        "detail", one.detail());
  }

  private void print(List<Comparison> all, Output output) {
    Table details = new Table("RESULT", "TOOL", "SUBJECT", "DETAIL");
    all.stream()
        .filter(one -> verbose || one.result() != Result.AGREED)
        .forEach(one -> details.row(one.result(), one.tool(), one.subject(), one.detail()));
    if (!details.isEmpty()) {
      details.print(output);
      output.line("");
    }
    Table sums = new Table("TOOL", ">AGREED", ">DIFFERED", ">SKIPPED");
    for (String tool : all.stream().map(Comparison::tool).distinct().toList()) {
      List<Comparison> own = all.stream().filter(one -> one.tool().equals(tool)).toList();
      sums.row(
          tool, count(own, Result.AGREED), count(own, Result.DIFFERED), count(own, Result.SKIPPED));
    }
    sums.print(output);
    output.line(count(all, Result.SKIPPED) == all.size() ? "Nothing could be compared." : "");
  }

  private static long count(List<Comparison> comparisons, Result result) {
    return comparisons.stream().filter(one -> one.result() == result).count();
  }
}
