/* port.h for Windows, built with MinGW-w64. */
#include "port/port.h"

#include <io.h>
#include <locale.h>
#include <windows.h>

/* A process that is held to some cores has them all in one group of up to 64. */
size_t port_cores(void)
{
    DWORD_PTR ours = 0;
    DWORD_PTR all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &ours, &all) && ours != all)
        return (size_t)__builtin_popcountll(ours);
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void port_prefer_huge_pages(void *start, size_t bytes)
{
    (void)start, (void)bytes;
}

/* MinGW's printf and strtod ask localeconv for the decimal point, and the linker sends them here.
 * Windows's own way, a locale for each thread, is missing from the C library that MinGW uses. */
static _Thread_local bool wants_c_locale;

struct lconv *__real_localeconv(void);

struct lconv *__wrap_localeconv(void)
{
    static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return wants_c_locale ? &plain : __real_localeconv();
}

int port_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    wants_c_locale = true;
    int length = vsnprintf(text, size, format, arguments);
    wants_c_locale = false;
    return length;
}

double port_strtod(const char *text, char **end)
{
    wants_c_locale = true;
    double value = strtod(text, end);
    wants_c_locale = false;
    return value;
}

static bool has_drive(const char *path)
{
    return path[0] && path[1] == ':';
}

const char *port_base_name(const char *path)
{
    path += has_drive(path) ? 2 : 0;
    for (const char *separator = NULL; (separator = strpbrk(path, "/\\"));)
        path = separator + 1;
    return path;
}

bool port_is_absolute(const char *path)
{
    return *path == '/' || *path == '\\' || has_drive(path);
}

bool port_has_input(int descriptor)
{
    HANDLE handle = (HANDLE)_get_osfhandle(descriptor);
    DWORD waiting = 0;
    if (GetFileType(handle) == FILE_TYPE_DISK)
        return true;
    return PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL)
               ? waiting > 0
               : GetLastError() == ERROR_BROKEN_PIPE;
}

bool port_is_descriptor_link(const char *path)
{
    (void)path;
    return false;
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
