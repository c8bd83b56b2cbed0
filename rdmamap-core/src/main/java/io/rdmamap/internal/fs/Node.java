package io.rdmamap.internal.fs;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** What a name in a folder leads to once links are followed: a folder, or else a file in one. */
record Node(Dir dir, @Nullable Path file, BasicFileAttributes attributes) {}
