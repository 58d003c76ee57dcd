/* port.h for Linux, macOS and their like. */
#include "port/port.h"

#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Returns the locale to go back to. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    locale_t ours = uselocale(previous);
    if (ours != previous)
        freelocale(ours);
}

int port_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    int length = vsnprintf(text, size, format, arguments);
    leave_c_locale(previous);
    return length;
}

double port_strtod(const char *text, char **end)
{
    locale_t previous = enter_c_locale();
    double value = strtod(text, end);
    leave_c_locale(previous);
    return value;
}

const char *port_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool port_is_absolute(const char *path)
{
    return *path == '/';
}

bool port_has_input(int descriptor)
{
    return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, 0) > 0;
}

bool port_is_descriptor_link(const char *path)
{
    struct stat link;
    struct stat process;
    return lstat(path, &link) == 0 && lstat("/proc/self", &process) == 0 &&
           link.st_dev == process.st_dev;
}

static size_t cores_online(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (size_t)cores : 1;
}

#ifdef __linux__

size_t port_cores(void)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? (size_t)CPU_COUNT(&mask)
                                                         : cores_online();
}

void port_prefer_huge_pages(void *start, size_t bytes)
{
    madvise(start, bytes, MADV_HUGEPAGE);
}

/* The only way by which linkat() reaches a file that has no name. */
struct descriptor_link {
    char path[sizeof "/proc/self/fd/-2147483648"];
};

static struct descriptor_link link_to(int descriptor)
{
    struct descriptor_link link;
    snprintf(link.path, sizeof link.path, "/proc/self/fd/%d", descriptor);
    return link;
}

int port_open_nameless(const char *folder, mode_t mode)
{
    int descriptor = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
    if (descriptor < 0 || access(link_to(descriptor).path, F_OK) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

int port_give_name(int descriptor, const char *path)
{
    return linkat(AT_FDCWD, link_to(descriptor).path, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

#else

size_t port_cores(void)
{
    return cores_online();
}

void port_prefer_huge_pages(void *start, size_t bytes)
{
    (void)start, (void)bytes;
}

int port_open_nameless(const char *folder, mode_t mode)
{
    (void)folder, (void)mode;
    return -1;
}

int port_give_name(int descriptor, const char *path)
{
    (void)descriptor, (void)path;
    return -1;
}

#endif
