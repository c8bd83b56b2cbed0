/*
 * Works through a list of paths, one a line.
 *
 *   files read LIST     For each number on standard input, opens, reads and closes every file so many
 *                       times, and prints the mean nanoseconds of CPU time that one pass took.
 *   files bind LIST     Each line is a source, a tab and a target, over which it mounts the source.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

static long checked(long result, const char *path) {
  if (result < 0) {
    perror(path);
    exit(1);
  }
  return result;
}

int main(int argc, char **argv) {
  FILE *list = argc == 3 ? fopen(argv[2], "r") : NULL;
  if (!list) {
    fputs("usage: files read|bind LIST\n", stderr);
    return 2;
  }
  char **paths = NULL, *line;
  size_t count = 0;
  while (fscanf(list, "%m[^\n]\n", &line) == 1) {
    paths = reallocarray(paths, count + 1, sizeof *paths);
    paths[count++] = line;
  }
  if (strcmp(argv[1], "bind") == 0) {
    for (size_t i = 0; i < count; i++) {
      char *source = strsep(&paths[i], "\t");
      checked(mount(source, paths[i], NULL, MS_BIND, NULL), paths[i]);
    }
    return 0;
  }
  char value[256];
  for (int passes; scanf("%d", &passes) == 1; fflush(stdout)) {
    double start = now();
    for (size_t i = 0; i < passes * count; i++) {
      const char *path = paths[i % count];
      int fd = checked(open(path, O_RDONLY), path);
      checked(read(fd, value, sizeof value), path);
      close(fd);
    }
    printf("%.0f\n", (now() - start) / passes);
  }
  return 0;
}
