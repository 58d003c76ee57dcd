/* Lines from a file, a pipe or a string. CR, LF and CRLF all end a line. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "base/context.h"

/* `*end` is always a newline. */
struct line {
    const char *start, *end;
    size_t number;
};

struct source {
    const char *name;
    int descriptor; /* -1 for a string */
    char *buffer;
    size_t capacity;
    size_t next, whole, filled; /* lines run from `next` to `whole`, then comes part of one */
    size_t lines_taken;
    bool ended;
    bool after_return;   /* the last byte read was a CR, so an LF may be still to come */
    bool lacked_newline; /* at its very end */
};

/* `kind` is "input" or "model", for the message. Close the source even if opening fails. */
bool source_open(csvm_context *context, struct source *source, const char *path, const char *kind);
bool source_open_string(csvm_context *context, struct source *source, const char *name,
                        const char *string);
void source_close(struct source *source);

/* Waits until some lines are in the buffer, where they stay until this is called with none left.
 * False at the end, or on failure. */
bool source_fill(csvm_context *context, struct source *source);

/* False if the buffer has no more lines. */
bool source_take(struct source *source, struct line *line);

/* Whether more can be had without waiting for a writer. */
bool source_is_ready(const struct source *source);

#endif
