package io.rdmamap.internal.settings;

import io.rdmamap.internal.fs.Attribute;
import io.rdmamap.internal.fs.Dir;
import io.rdmamap.internal.fs.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of many lines, and the lines of each that matter. A capture keeps only those. */
public enum ProcFile {
  LIMITS("limits", "Max locked memory"),
  STATUS("status", "(VmPin|CapEff):"),
  UID_MAP("uid_map", "\\S"),
  CGROUP("cgroup", "0::|\\d+:([^:]*,)?rdma[,:]"),
  RDMA_MAX("rdma.max", "\\S"),
  RDMA_CURRENT("rdma.current", "\\S"),
  /** Routes with no gateway. */
  ROUTE("route", "\\S+\\s+\\p{XDigit}{8}\\s+0{8}\\s"),
  CPUINFO("cpuinfo", "flags\\s");

  private static final int MOST_BYTES = 1 << 20;

  /** The first processor's part. The kernel works out each of the others as it is read. */
  private static final int CPUINFO_BYTES = 3072;

  private final String file;
  private final Pattern wanted;

  ProcFile(String file, String wanted) {
    this.file = file;
    this.wanted = Pattern.compile(wanted);
  }

  public String file() {
    return file;
  }

  /** Reads the lines that matter. */
  public List<String> lines(Dir dir) throws IOException {
    byte[] bytes = dir.attribute(file).bytes(0, this == CPUINFO ? CPUINFO_BYTES : MOST_BYTES);
    if (bytes.length == MOST_BYTES) {
      throw new IOException("1 MiB or longer");
    }
    return Text.decode(ByteBuffer.wrap(bytes).position(bytes.length))
        .lines()
        .map(String::strip)
        .filter(line -> wanted.matcher(line).lookingAt())
        .toList();
  }

  /**
   * Reads and parses those lines; null if the file is absent, or with a problem if they cannot be
   * had.
   */
  <T> @Nullable T parse(@Nullable Dir dir, Function<List<String>, T> parser) {
    if (dir == null) {
      return null;
    }
    Attribute attribute = dir.attribute(file);
    try {
      List<String> lines = lines(dir);
      return attribute.parse("", unused -> parser.apply(lines));
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      attribute.report(e);
      return null;
    }
  }
}
