#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/parallel.h"

enum { MOST_LINKS = 40, MOST_NAME_TRIES = 1000, ITEMS_PER_ROUND = 16, NUMBERS_PER_ITEM = 8192 };

static bool complain(csvm_context *context, const csvm_output *output, int error)
{
    return fail(context, CSVM_IO_ERROR, "%s %s: %s", output->complaint, output->name,
                strerror(error));
}

static int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Writes the path of `name` in the folder of `sibling`. Returns an errno. */
static int path_beside(char *path, const char *sibling, const char *name)
{
    int length = portable_format(path, PATH_MAX, "%.*s%s",
                                 *name == '/' ? 0 : directory_length(sibling), sibling, name);
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(csvm_output *output)
{
    memcpy(output->target, output->name, PATH_MAX);
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        char next[PATH_MAX];
        ssize_t length = readlink(output->target, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        if (path_beside(next, output->target, link) != 0)
            return ENAMETOOLONG;
        memcpy(output->target, next, PATH_MAX);
    }
    return ELOOP;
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

/* The way by which linkat() reaches a file that has no name. */
static void path_of_descriptor(char path[2 * NUMBER_SIZE], int descriptor)
{
    portable_format(path, 2 * NUMBER_SIZE, "/proc/self/fd/%d", descriptor);
}

/* A file with no name leaves nothing behind if we are killed. Not every file system has them. */
static bool open_nameless(csvm_output *output, mode_t mode)
{
#ifdef O_TMPFILE
    char path[PATH_MAX];
    if (path_beside(path, output->target, ".") != 0 ||
        (output->descriptor = open(path, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode)) < 0)
        return false;
    path_of_descriptor(path, output->descriptor);
    if (access(path, F_OK) == 0)
        return output->is_nameless = true;
    close(output->descriptor);
    output->descriptor = -1;
#endif
    return false;
}

/* Gives the nameless file an unused name beside the target, or else creates one. Returns an errno.
 */
static int take_temporary_name(csvm_output *output, mode_t mode)
{
    int error = EEXIST;
    for (int tries = 0; error == EEXIST && tries < MOST_NAME_TRIES; tries++) {
        char name[2 * NUMBER_SIZE];
        portable_format(name, sizeof name, ".circsvm-%ld-%d.tmp", (long)getpid(), tries);
        if ((error = path_beside(output->temporary, output->target, name)) != 0)
            break;
        path_of_descriptor(name, output->descriptor);
        if (output->is_nameless
                ? linkat(AT_FDCWD, name, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0
                : (output->descriptor =
                       open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)) >= 0)
            return 0;
        error = errno;
    }
    output->temporary[0] = '\0';
    return error;
}

static int open_temporary(csvm_output *output, const struct stat *old)
{
    mode_t mode = old ? old->st_mode & 0777 : 0666;
    int error = follow_links(output);
    if (error == 0 && !open_nameless(output, mode))
        error = take_temporary_name(output, mode);
    if (error != 0 || !old)
        return error;
    /* The old file's owner and mode are kept as far as we are allowed to. */
    if (fchown(output->descriptor, old->st_uid, old->st_gid) != 0)
        errno = 0;
    fchmod(output->descriptor, mode);
    return 0;
}

/* Returns an errno. A trial leaves a pipe alone, since its reader would take closing for the end.
 */
static int open_descriptor(csvm_output *output, bool is_trial)
{
    struct stat old;
    bool is_standard = strcmp(output->name, "-") == 0;
    if (!is_standard && stat(output->name, &old) != 0)
        return errno == ENOENT && output->name[0] ? open_temporary(output, NULL) : errno;
    int stream = is_standard ? STDOUT_FILENO : stream_to(&old);
    if (stream < 0 && S_ISDIR(old.st_mode))
        return EISDIR;
    if (stream < 0 && access(output->name, W_OK) != 0)
        return errno;
    if (stream < 0 && S_ISREG(old.st_mode))
        return open_temporary(output, &old);
    if (is_trial)
        return 0;
    output->descriptor = stream < 0 ? open(output->name, O_WRONLY | O_CLOEXEC) : dup(stream);
    return output->descriptor < 0 ? errno : 0;
}

csvm_output *output_in_memory(csvm_context *context)
{
    csvm_output *output = allocate(context, 1, sizeof *output);
    if (output)
        output->descriptor = -1;
    return output;
}

static csvm_output *open_output(csvm_context *context, const char *path, const char *complaint,
                                bool is_trial)
{
    csvm_output *output = output_in_memory(context);
    if (!output)
        return NULL;
    output->complaint = complaint;
    int error = path_beside(output->name, "", path);
    if (error == 0 && (error = open_descriptor(output, is_trial)) == 0)
        return output;
    complain(context, output, error);
    output_close(output);
    return NULL;
}

bool output_check(csvm_context *context, const char *path, const char *complaint)
{
    output_close(open_output(context, path, complaint, true));
    return context_ok(context);
}

csvm_output *output_open(csvm_context *context, const char *path, const char *complaint)
{
    return open_output(context, path, complaint, false);
}

static bool write_text(csvm_context *context, csvm_output *output, struct text *text)
{
    if (!text_check(context, text))
        return false;
    for (size_t done = 0; done < text->length;) {
        ssize_t count = write(output->descriptor, text->bytes + done, text->length - done);
        if (count < 0 && errno != EINTR) {
            output->buffer.failed = true; /* so that a file with a hole is never committed */
            return fail(context, CSVM_IO_ERROR, "can't write to %s: %s", output->name,
                        strerror(errno));
        }
        done += count > 0 ? (size_t)count : 0;
    }
    text_clear(text);
    return true;
}

bool output_flush(csvm_context *context, csvm_output *output, struct text *text)
{
    if (output->descriptor >= 0)
        return write_text(context, output, &output->buffer) &&
               (!text || write_text(context, output, text));
    if (text && text_check(context, text) && text->bytes) {
        text_add(&output->buffer, text->bytes);
        text_clear(text);
    }
    return text_check(context, &output->buffer) && context_ok(context);
}

bool output_commit(csvm_context *context, csvm_output *output)
{
    if (!output_flush(context, output, NULL))
        return false;
    int error = output->is_nameless ? take_temporary_name(output, 0) : 0;
    if (error != 0)
        return complain(context, output, error);
    int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0 || (output->temporary[0] && rename(output->temporary, output->target) != 0))
        return complain(context, output, errno);
    output->temporary[0] = '\0';
    return true;
}

void output_close(csvm_output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    text_free(&output->buffer);
    free(output);
}

struct round {
    row_writer *write_row;
    const void *job;
    size_t first, end, item_rows;
    struct text texts[ITEMS_PER_ROUND];
};

static void format_item(void *argument, size_t item)
{
    struct round *round = argument;
    size_t first = round->first + item * round->item_rows;
    struct text text = round->texts[item]; /* a copy, so that threads write no shared cache line */
    for (size_t row = first; row < smaller(first + round->item_rows, round->end); row++)
        round->write_row(round->job, row, &text);
    round->texts[item] = text;
}

bool output_rows(csvm_context *context, csvm_output *output, size_t count, size_t numbers,
                 row_writer *write_row, const void *job)
{
    struct round round = {write_row, job, .end = count,
                          .item_rows = 1 + count * NUMBERS_PER_ITEM / larger(numbers, count + 1)};
    bool ok = true;
    for (; ok && round.first < count; round.first += ITEMS_PER_ROUND * round.item_rows) {
        size_t items = smaller(ITEMS_PER_ROUND, pieces_of(count - round.first, round.item_rows));
        ok = parallel_for(context, items, 10 * (double)numbers, format_item, &round);
        for (size_t item = 0; ok && item < items; item++)
            ok = output_flush(context, output, &round.texts[item]);
    }
    for (size_t item = 0; item < ITEMS_PER_ROUND; item++)
        text_free(&round.texts[item]);
    return ok;
}
