#include "io/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "port/port.h"

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 1000, COPY_BYTES = 1 << 16 };

/* Writes the path of `name` in the folder of `sibling`. */
static int path_beside(char *path, const char *sibling, const char *name)
{
    int folder = port_is_absolute(name) ? 0 : (int)(port_base_name(sibling) - sibling);
    int length = portable_format(path, PATH_MAX, "%.*s%s", folder, sibling, name);
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(struct draft *draft)
{
    memcpy(draft->target, draft->name, PATH_MAX);
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        char next[PATH_MAX];
        ssize_t length = readlink(draft->target, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        if (port_is_descriptor_link(draft->target))
            draft->delivery = COPIED_INTO_FILE;
        if (path_beside(next, draft->target, link) != 0)
            return ENAMETOOLONG;
        memcpy(draft->target, next, PATH_MAX);
    }
    return ELOOP;
}

/* Gives the nameless draft an unused name beside the target, or else creates a draft there. */
static int take_temporary_name(struct draft *draft, mode_t mode)
{
    int error = EEXIST;
    for (int tries = 0; error == EEXIST && tries < MOST_NAME_TRIES; tries++) {
        char name[2 * NUMBER_SIZE];
        portable_format(name, sizeof name, ".circsvm-%ld-%d.tmp", (long)getpid(), tries);
        if ((error = path_beside(draft->temporary, draft->target, name)) != 0)
            break;
        if (draft->is_nameless
                ? port_give_name(draft->descriptor, draft->temporary) == 0
                : (draft->descriptor =
                       open(draft->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode)) >= 0)
            return 0;
        error = errno;
    }
    draft->temporary[0] = '\0';
    return error;
}

static int open_beside_target(struct draft *draft, mode_t mode)
{
    char folder[PATH_MAX];
    int error = follow_links(draft);
    if (error != 0 || (error = path_beside(folder, draft->target, ".")) != 0)
        return error;
    draft->descriptor = port_open_nameless(folder, mode);
    draft->is_nameless = draft->descriptor >= 0;
    return draft->is_nameless ? 0 : take_temporary_name(draft, mode);
}

static bool open_in_temporary_folder(struct draft *draft)
{
    FILE *file = tmpfile();
    if (!file)
        return false;
    draft->descriptor = dup(fileno(file));
    (void)fclose(file);
    return draft->descriptor >= 0;
}

static int open_in_place(const struct draft *draft)
{
    return open(draft->name, O_WRONLY | O_TRUNC | O_CLOEXEC);
}

/* `stream` is one that leads to the output already, or -1. */
static int open_directly(struct draft *draft, int stream, bool is_trial)
{
    draft->delivery = WRITTEN_DIRECTLY;
    if (is_trial)
        return 0;
    draft->descriptor = stream < 0 ? open_in_place(draft) : dup(stream);
    return draft->descriptor < 0 ? errno : 0;
}

/* Only root can keep another's ownership, but any member can keep the group. */
static bool take_group_and_mode(int descriptor, const struct stat *old)
{
    bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (has_group)
        fchmod(descriptor, old->st_mode & 0777);
    return has_group;
}

/* A replacement would not be seen through a second name, nor by a caller who has made an empty
 * temporary file and still holds it open. */
static int open_for_old_file(struct draft *draft, const struct stat *old, bool is_trial)
{
    draft->delivery = old->st_size > 0 && old->st_nlink == 1 ? REPLACES_FILE : COPIED_INTO_FILE;
    if (open_beside_target(draft, old->st_mode & 0700) != 0) {
        draft->delivery = COPIED_INTO_FILE;
        return open_in_temporary_folder(draft) ? 0 : open_directly(draft, -1, is_trial);
    }
    if (draft->delivery == REPLACES_FILE && !take_group_and_mode(draft->descriptor, old))
        draft->delivery = COPIED_INTO_FILE;
    return 0;
}

/* Replacing a file that a stream is redirected to would lose what else goes to that stream. */
static int stream_to(const struct stat *file)
{
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat status;
        if (fstat(stream, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return stream;
    }
    return -1;
}

int draft_open(struct draft *draft, const char *path, bool is_trial)
{
    *draft = (struct draft){.descriptor = -1, .delivery = NEW_FILE};
    struct stat old;
    if (path_beside(draft->name, "", path) != 0)
        return ENAMETOOLONG;
    if (strcmp(path, "-") == 0)
        return open_directly(draft, STDOUT_FILENO, is_trial);
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? open_beside_target(draft, 0666) : errno;
    int stream = stream_to(&old);
    if (stream >= 0)
        return open_directly(draft, stream, is_trial);
    if (S_ISDIR(old.st_mode))
        return EISDIR;
    if (access(path, W_OK) != 0)
        return errno;
    return S_ISREG(old.st_mode) ? open_for_old_file(draft, &old, is_trial)
                                : open_directly(draft, -1, is_trial);
}

static int write_all(int descriptor, const char *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(descriptor, bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

int draft_write(const struct draft *draft, const char *bytes, size_t count)
{
    return write_all(draft->descriptor, bytes, count);
}

/* A network file system may report a failed write only when a descriptor is closed. */
static int check_written(int descriptor)
{
    return close(dup(descriptor)) == 0 ? 0 : errno;
}

/* Some file systems cannot, and that is no reason to refuse them. */
static int sync_to_disk(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

static int copy_into_file(const struct draft *draft)
{
    int file = lseek(draft->descriptor, 0, SEEK_SET) == 0 ? open_in_place(draft) : -1;
    if (file < 0)
        return errno;
    char bytes[COPY_BYTES];
    int error = 0;
    for (ssize_t count = 0; error == 0 && (count = read(draft->descriptor, bytes, sizeof bytes));)
        error = count < 0 ? errno : write_all(file, bytes, (size_t)count);
    return close(file) != 0 && error == 0 ? errno : error;
}

static int rename_to_target(struct draft *draft)
{
    int error = draft->is_nameless ? take_temporary_name(draft, 0) : 0;
    if (error != 0)
        return error;
    if (rename(draft->temporary, draft->target) != 0)
        return errno;
    draft->temporary[0] = '\0';
    return 0;
}

/* The new bytes reach the disk before the old ones lose their name. A file that is a mount point,
 * or another's in a sticky folder, cannot be renamed over, but it can be written. */
static int replace_file(struct draft *draft)
{
    int error = sync_to_disk(draft->descriptor);
    if (error != 0)
        return error;
    error = rename_to_target(draft);
    return error == 0 || error == ENOSPC ? error : copy_into_file(draft);
}

int draft_deliver(struct draft *draft)
{
    int error = check_written(draft->descriptor);
    if (error == 0 && draft->delivery == NEW_FILE)
        error = rename_to_target(draft);
    if (error == 0 && draft->delivery == REPLACES_FILE)
        error = replace_file(draft);
    if (error == 0 && draft->delivery == COPIED_INTO_FILE)
        error = copy_into_file(draft);
    draft_discard(draft);
    return error;
}

void draft_discard(struct draft *draft)
{
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (draft->temporary[0])
        unlink(draft->temporary);
    draft->descriptor = -1;
    draft->temporary[0] = '\0';
}
