#include "io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "data/data.h"
#include "port/port.h"

enum { FIRST_CAPACITY = 1 << 20, LONGEST_LINE_MB = 256 };

/* Keeps every byte where it is: CRLF becomes a blank and a newline. */
static void unify_line_ends(struct source *source, size_t count)
{
    char *start = source->buffer + source->filled;
    if (source->after_return && *start == '\n')
        memmove(start, start + 1, --count);
    char *end = start + count;
    source->after_return = count > 0 && end[-1] == '\r';
    for (char *at = start; (at = memchr(at, '\r', (size_t)(end - at)));)
        *at = at + 1 < end && at[1] == '\n' ? ' ' : '\n';
    source->filled += count;
    while (end > start && end[-1] != '\n')
        end--;
    if (end > start)
        source->whole = (size_t)(end - source->buffer);
}

static void end_last_line(struct source *source)
{
    source->ended = true;
    source->lacked_newline = source->whole < source->filled;
    if (source->lacked_newline)
        source->buffer[source->filled++] = '\n';
    source->whole = source->filled;
}

static bool set_capacity(csvm_context *context, struct source *source, size_t capacity)
{
    /* Room for a last newline, and for a terminator that holds strtod within the buffer. */
    char *buffer = resize(context, source->buffer, capacity + 2, 1);
    if (!buffer)
        return false;
    source->buffer = buffer;
    source->capacity = capacity;
    return true;
}

bool source_open(csvm_context *context, struct source *source, const char *path, const char *kind)
{
    bool is_standard = strcmp(path, "-") == 0;
    *source = (struct source){.name = is_standard ? "standard input" : path};
    source->descriptor = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (source->descriptor < 0)
        return fail(context, CSVM_IO_ERROR, "can't open %s file %s: %s", kind, path,
                    strerror(errno));
    return set_capacity(context, source, FIRST_CAPACITY);
}

bool source_open_string(csvm_context *context, struct source *source, const char *name,
                        const char *string)
{
    *source = (struct source){.name = name, .descriptor = -1};
    size_t length = strlen(string);
    if (!set_capacity(context, source, length))
        return false;
    memcpy(source->buffer, string, length);
    unify_line_ends(source, length);
    end_last_line(source);
    source->buffer[source->filled] = '\0';
    return true;
}

void source_close(struct source *source)
{
    if (source->descriptor >= 0)
        close(source->descriptor);
    free(source->buffer);
}

bool source_is_ready(const struct source *source)
{
    return source->next < source->whole || source->ended || port_has_input(source->descriptor);
}

static bool read_some(csvm_context *context, struct source *source)
{
    if (source->filled == source->capacity) {
        if (source->capacity >= (size_t)LONGEST_LINE_MB << 20)
            return fail_at_line(context, source->name, source->lines_taken + 1,
                                "the line is longer than %d MB", LONGEST_LINE_MB);
        if (!set_capacity(context, source, 2 * source->capacity))
            return false;
    }
    ssize_t count = read(source->descriptor, source->buffer + source->filled,
                         source->capacity - source->filled);
    if (count < 0 && errno != EINTR)
        return fail(context, CSVM_IO_ERROR, "can't read %s: %s", source->name, strerror(errno));
    if (count > 0)
        unify_line_ends(source, (size_t)count);
    if (count == 0)
        end_last_line(source);
    source->buffer[source->filled] = '\0';
    return true;
}

bool source_fill(csvm_context *context, struct source *source)
{
    if (source->next < source->whole || source->ended)
        return source->next < source->whole;
    source->filled -= source->whole;
    memmove(source->buffer, source->buffer + source->whole, source->filled);
    source->next = source->whole = 0;
    /* A pipe gives little at a time, so take all that it has ready. */
    while (!source->ended && (source->whole == 0 || (source->filled < source->capacity &&
                                                     port_has_input(source->descriptor))))
        if (!read_some(context, source))
            return false;
    return source->whole > 0;
}

bool source_take(struct source *source, struct line *line)
{
    if (source->next == source->whole)
        return false;
    line->start = source->buffer + source->next;
    line->end = memchr(line->start, '\n', source->whole - source->next);
    line->number = ++source->lines_taken;
    source->next = (size_t)(line->end + 1 - source->buffer);
    if (strncmp(line->start, "\xEF\xBB\xBF", 3) == 0) /* a byte order mark; files get joined */
        line->start += 3;
    return true;
}
