/* Loaded into sparring by the tests, to stand for a file system that misbehaves. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* With NO_FLOCK set, there are no locks. */
int flock(int file, int operation) {
    if (!getenv("NO_FLOCK")) return syscall(SYS_flock, file, operation);
    errno = ENOLCK;
    return -1;
}

/* With NO_BLOCKS set, there is no room for a new folder. */
int mkdir(const char *path, mode_t mode) {
    if (!getenv("NO_BLOCKS") || access(path, F_OK) == 0) return mkdirat(AT_FDCWD, path, mode);
    errno = ENOSPC;
    return -1;
}

/* With KILL_AT=N, the process is killed just before it renames or removes its Nth file. */
static void step(void) {
    static int steps;
    const char *last = getenv("KILL_AT");
    if (last && ++steps == atoi(last)) raise(SIGKILL);
}

int rename(const char *from, const char *to) {
    step();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    step();
    return unlinkat(AT_FDCWD, path, 0);
}
