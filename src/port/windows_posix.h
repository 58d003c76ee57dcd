/* The parts of POSIX that we use and Windows lacks, or has in another sense. The build includes
 * this before every file. Paths are UTF-8, and files are bytes, with no text mode. */
#ifndef PORT_WINDOWS_POSIX_H
#define PORT_WINDOWS_POSIX_H

/* These come first, so that the names below do not change what they declare. */
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#undef PATH_MAX
#define PATH_MAX 4096
#define O_CLOEXEC _O_NOINHERIT

/* MinGW's own go through the slow x87 unit. */
#undef isnan
#undef isinf
#undef isfinite
#undef signbit
#define isnan __builtin_isnan
#define isinf __builtin_isinf
#define isfinite __builtin_isfinite
#define signbit __builtin_signbit

typedef int uid_t, gid_t;

struct windows_stat {
    uint64_t st_dev, st_ino;
    int64_t st_size;
    unsigned st_nlink;
    mode_t st_mode;
    uid_t st_uid;
    gid_t st_gid;
};

#undef stat
#undef fstat
#undef pthread_atfork
#undef gmtime_r
#define gmtime_r windows_gmtime_r
#define stat windows_stat
#define fstat windows_fstat
#define open windows_open
#define fopen windows_fopen
#define tmpfile windows_tmpfile
#define dup windows_dup
#define read windows_read
#define write windows_write
#define access windows_access
#define rename windows_rename
#define unlink windows_unlink
#define pthread_create windows_pthread_create

int stat(const char *path, struct stat *status);
int fstat(int descriptor, struct stat *status);
int open(const char *path, int flags, ...);
FILE *fopen(const char *path, const char *mode);
FILE *tmpfile(void);
int dup(int descriptor);
ssize_t read(int descriptor, void *bytes, size_t count);
ssize_t write(int descriptor, const void *bytes, size_t count);
int access(const char *path, int mode);
int rename(const char *from, const char *to);
int unlink(const char *path);
ssize_t readlink(const char *path, char *target, size_t size);
int fsync(int descriptor);
int fchown(int descriptor, uid_t owner, gid_t group);
int fchmod(int descriptor, mode_t mode);

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument);
int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

struct tm *gmtime_r(const time_t *seconds, struct tm *time);
time_t timegm(struct tm *time);
char *strptime(const char *text, const char *format, struct tm *time);

void *memmem(const void *bytes, size_t count, const void *sought, size_t length);
char *stpcpy(char *to, const char *from);
char *stpncpy(char *to, const char *from, size_t size);
char *strsep(char **rest, const char *separators);

#endif
