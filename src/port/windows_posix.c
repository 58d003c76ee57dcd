#include "port/windows_posix.h"

#include <errno.h>
#include <fenv.h>
#include <io.h>
#include <stdbool.h>
#include <windows.h>

/* Others may read, write and rename a file that we have open. */
enum { SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

struct wide_path {
    wchar_t text[PATH_MAX];
};

/* A path that is too long becomes empty, and so names no file. */
static struct wide_path widen(const char *path)
{
    struct wide_path wide;
    path = strcmp(path, "/dev/null") == 0 ? "NUL" : path;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, PATH_MAX))
        wide.text[0] = L'\0';
    return wide;
}

static int fail_with_last_error(void)
{
    static const struct {
        DWORD theirs;
        int ours;
    } ERRORS[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},   {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, EINVAL},     {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ACCESS_DENIED, EACCES},    {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY}, {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_DISK_FULL, ENOSPC},        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_NO_DATA, EPIPE},           {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},    {ERROR_INVALID_FUNCTION, EINVAL},
    };
    DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof ERRORS / sizeof *ERRORS; i++)
        if (ERRORS[i].theirs == error)
            errno = ERRORS[i].ours;
    return -1;
}

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

/* A file or a folder, only to ask about it. */
static HANDLE look_up(const char *path)
{
    return CreateFileW(widen(path).text, 0, SHARED, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

/* Pipes and devices have no number, so each question about one is given a new one. */
static int describe(HANDLE handle, struct stat *status)
{
    static _Atomic uint64_t questions;
    BY_HANDLE_FILE_INFORMATION file;
    if (handle == INVALID_HANDLE_VALUE)
        return fail_with_last_error();
    *status = (struct stat){.st_dev = UINT64_MAX, .st_ino = questions++, .st_mode = S_IFCHR};
    if (GetFileType(handle) == FILE_TYPE_DISK && GetFileInformationByHandle(handle, &file))
        *status = (struct stat){
            .st_dev = file.dwVolumeSerialNumber,
            .st_ino = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
            .st_size = (int64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
            .st_nlink = file.nNumberOfLinks,
            .st_mode = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG};
    return 0;
}

int stat(const char *path, struct stat *status)
{
    HANDLE handle = look_up(path);
    int result = describe(handle, status);
    if (result == 0)
        CloseHandle(handle);
    return result;
}

int fstat(int descriptor, struct stat *status)
{
    return describe(handle_of(descriptor), status);
}

static DWORD disposition_of(int flags)
{
    if (!(flags & O_CREAT))
        return flags & O_TRUNC ? TRUNCATE_EXISTING : OPEN_EXISTING;
    if (flags & O_EXCL)
        return CREATE_NEW;
    return flags & O_TRUNC ? CREATE_ALWAYS : OPEN_ALWAYS;
}

int open(const char *path, int flags, ...)
{
    struct stat status;
    DWORD rights =
        (flags & O_WRONLY ? 0 : GENERIC_READ) | (flags & (O_WRONLY | O_RDWR) ? GENERIC_WRITE : 0);
    HANDLE handle = CreateFileW(widen(path).text, rights, SHARED, NULL, disposition_of(flags),
                                FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return _open_osfhandle((intptr_t)handle, flags & (O_APPEND | O_CLOEXEC));
    fail_with_last_error();
    if (errno == EACCES && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        errno = EISDIR;
    return -1;
}

FILE *fopen(const char *path, const char *mode)
{
    wchar_t binary[] = {(wchar_t)*mode, L'b', L'N', strchr(mode, '+') ? L'+' : L'\0', L'\0'};
    return _wfopen(widen(path).text, binary);
}

/* The C library's own wants to write at the top of the drive. */
FILE *tmpfile(void)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    return GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"svm", 0, path)
               ? _wfopen(path, L"w+bD")
               : NULL;
}

int dup(int descriptor)
{
    int copy = _dup(descriptor);
    if (copy >= 0)
        _setmode(copy, _O_BINARY);
    return copy;
}

ssize_t read(int descriptor, void *bytes, size_t count)
{
    return _read(descriptor, bytes, count < INT_MAX ? (unsigned)count : INT_MAX);
}

/* The C library's own does not tell a closed pipe from a bad argument. */
ssize_t write(int descriptor, const void *bytes, size_t count)
{
    DWORD written = 0;
    return WriteFile(handle_of(descriptor), bytes, count < INT_MAX ? (DWORD)count : INT_MAX,
                     &written, NULL)
               ? (ssize_t)written
               : fail_with_last_error();
}

/* Only opening a file shows whether its access list, or a program that has it open, forbids us. */
int access(const char *path, int mode)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    if (!(mode & W_OK) || !S_ISREG(status.st_mode))
        return 0;
    int descriptor = open(path, O_WRONLY);
    return descriptor < 0 ? -1 : close(descriptor);
}

int rename(const char *from, const char *to)
{
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING)
               ? 0
               : fail_with_last_error();
}

int unlink(const char *path)
{
    return DeleteFileW(widen(path).text) ? 0 : fail_with_last_error();
}

/* It gives the end of a chain of links, not the next step. */
ssize_t readlink(const char *path, char *target, size_t size)
{
    DWORD attributes = GetFileAttributesW(widen(path).text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return -1;
    HANDLE handle = look_up(path);
    if (handle == INVALID_HANDLE_VALUE)
        return -1;
    struct wide_path end;
    DWORD length = GetFinalPathNameByHandleW(handle, end.text, PATH_MAX, 0);
    CloseHandle(handle);
    int bytes = length > 0 && length < PATH_MAX
                    ? WideCharToMultiByte(CP_UTF8, 0, end.text, -1, target, (int)size, NULL, NULL)
                    : 0;
    /* A file that is kept in the cloud has the same attribute, and leads to itself. */
    return bytes > 0 && strcmp(target, path) != 0 ? bytes - 1 : -1;
}

int fsync(int descriptor)
{
    return FlushFileBuffers(handle_of(descriptor)) ? 0 : fail_with_last_error();
}

/* A new file takes its rights from its folder. */
int fchown(int descriptor, uid_t owner, gid_t group)
{
    (void)descriptor, (void)owner, (void)group;
    return 0;
}

int fchmod(int descriptor, mode_t mode)
{
    (void)descriptor, (void)mode;
    return 0;
}

int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
    return 0;
}

struct launch {
    void *(*start)(void *);
    void *argument;
    fenv_t rounding;
};

static void *launch_thread(void *block)
{
    struct launch launch = *(struct launch *)block;
    free(block);
    fesetenv(&launch.rounding);
    return launch.start(launch.argument);
}

/* A thread must round as its creator does, or exp and sin would depend on which one ran them. The
 * library is pinned in memory, since its threads outlive a call. */
#undef pthread_create
int windows_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*start)(void *), void *argument)
{
    static const wchar_t INSIDE_THE_LIBRARY[1];
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       INSIDE_THE_LIBRARY, &library);
    struct launch *launch = malloc(sizeof *launch);
    if (!launch)
        return EAGAIN;
    *launch = (struct launch){start, argument};
    fegetenv(&launch->rounding);
    int error = pthread_create(thread, attributes, launch_thread, launch);
    if (error != 0)
        free(launch);
    return error;
}

void *memmem(const void *bytes, size_t count, const void *sought, size_t length)
{
    for (size_t at = 0; at + length <= count; at++)
        if (memcmp((const char *)bytes + at, sought, length) == 0)
            return (char *)bytes + at;
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *stpncpy(char *to, const char *from, size_t size)
{
    return strncpy(to, from, size) + strnlen(from, size);
}

char *strsep(char **rest, const char *separators)
{
    char *start = *rest;
    char *end = start ? strpbrk(start, separators) : NULL;
    if (end)
        *end++ = '\0';
    *rest = end;
    return start;
}
