/* Preloaded into converge: runs the script in MEDDLE before the calls that MEDDLE_AT names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

__attribute__((constructor)) static void spare_children(void) { unsetenv("LD_PRELOAD"); }

static void meddle(const char *moment) {
    if (strcmp(moment, getenv("MEDDLE_AT")) == 0 && system(getenv("MEDDLE")) == -1) abort();
}

static int is_staged(const char *path) { return strstr(path, "/.converge-") != NULL; }

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (flags & O_EXCL && is_staged(path)) meddle("Staging");
    return REAL(open64)(path, flags, mode);
}

int symlink(const char *text, const char *path) {
    meddle("Linking");
    return REAL(symlink)(text, path);
}

int unlink(const char *path) {
    if (is_staged(path)) meddle("Replaced");
    return REAL(unlink)(path);
}

int fchmod(int file, mode_t mode) {
    meddle("Dressing");
    return REAL(fchmod)(file, mode);
}
