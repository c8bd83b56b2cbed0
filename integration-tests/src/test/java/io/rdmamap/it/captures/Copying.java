package io.rdmamap.it.captures;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What happens to a tree on its way to someone else's disk. */
enum Copying {
  /** As {@code scp -r} or a zip file leaves it. */
  LINKS_FLATTENED,
  LINKS_ABSOLUTE,
  /** Each file claims to be a page long, and tar believes it. */
  NUL_PADDED,
  CRLF,
  NO_FINAL_NEWLINE,
  STRAY_FILES;

  private static final List<String> STRAYS =
      List.of(".DS_Store", "._0", "._state", "Thumbs.db", "desktop.ini", "rate:Zone.Identifier");

  Path copy(Path root, Path target) throws IOException {
    copy(root.toRealPath(), root.toRealPath(), target, Set.of());
    return target;
  }

  private void copy(Path root, Path from, Path to, Set<Path> above) throws IOException {
    if (Files.isSymbolicLink(from)) {
      copyLink(root, from, to, above);
    } else if (Files.isDirectory(from)) {
      Files.createDirectory(to);
      Set<Path> path = ImmutableSet.<Path>builder().addAll(above).add(from).build();
      for (Path entry : FileFacts.list(from)) {
        copy(root, entry, to.resolve(FileFacts.name(entry)), path);
      }
      for (String stray : this == STRAY_FILES ? STRAYS : List.<String>of()) {
        Files.writeString(to.resolve(stray), "\0\0\0\1Bud1");
      }
    } else {
      Files.writeString(to, rewrite(Files.readString(from, ISO_8859_1)), ISO_8859_1);
    }
  }

  private void copyLink(Path root, Path link, Path to, Set<Path> above) throws IOException {
    Path spelt = Files.readSymbolicLink(link);
    Path target = link.resolveSibling(spelt).normalize();
    if (this == LINKS_ABSOLUTE) {
      Files.createSymbolicLink(to, Path.of("/").resolve(root.relativize(target)));
    } else if (this != LINKS_FLATTENED || !Files.exists(link)) {
      Files.createSymbolicLink(to, spelt);
    } else if (!above.contains(target) && !link.endsWith("subsystem")) {
      // A copy has to stop at loops, and every subsystem link leads into one.
      copy(root, target, to, above);
    }
  }

  private String rewrite(String text) {
    return switch (this) {
      case NUL_PADDED -> Strings.padEnd(text, 4096, '\0');
      case CRLF -> text.stripTrailing().replace("\n", "\r\n") + "\r\n";
      case NO_FINAL_NEWLINE -> text.stripTrailing();
      default -> text;
    };
  }
}
