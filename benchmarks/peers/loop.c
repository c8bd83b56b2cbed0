/*
 * The two plainest ways to read every counter file. Neither parses nor lists a folder while timed.
 *
 *   loop held|reopen NAMES SECONDS        NAMES is a pattern of file names, such as tx_*
 *
 * Prints the number of files and the mean nanoseconds of one pass over them.
 */
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static long checked(long result, const char *path) {
  if (result < 0) {
    perror(path);
    exit(1);
  }
  return result;
}

static void pass(const glob_t *files, const int *held) {
  char value[32];
  for (size_t i = 0; i < files->gl_pathc; i++) {
    const char *path = files->gl_pathv[i];
    if (held) {
      checked(pread(held[i], value, sizeof value, 0), path);
    } else {
      int fd = checked(open(path, O_RDONLY), path);
      checked(read(fd, value, sizeof value), path);
      close(fd);
    }
  }
}

int main(int argc, char **argv) {
  glob_t files;
  char pattern[256];
  snprintf(pattern, sizeof pattern, "/sys/class/infiniband/*/ports/*/*counters/%s", argc == 4 ? argv[2] : "");
  if (argc != 4 || glob(pattern, 0, NULL, &files) != 0) {
    fputs("usage: loop held|reopen NAMES SECONDS, on a host with RDMA counters\n", stderr);
    return 2;
  }
  int *held = NULL;
  if (strcmp(argv[1], "held") == 0) {
    held = calloc(files.gl_pathc, sizeof *held);
    for (size_t i = 0; i < files.gl_pathc; i++) {
      held[i] = checked(open(files.gl_pathv[i], O_RDONLY), files.gl_pathv[i]);
    }
  }
  pass(&files, held);
  long passes = 0;
  double start = now(), elapsed;
  do {
    pass(&files, held);
    passes++;
  } while ((elapsed = now() - start) < atof(argv[3]) * 1e9);
  printf("%zu %.0f\n", files.gl_pathc, elapsed / passes);
  return 0;
}
