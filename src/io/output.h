/* Writing a file. A regular one is written under no name, or another, and put in place once it is
 * whole; a pipe or a device is written directly. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include <limits.h>

#include "base/text.h"

struct csvm_output {
    struct text buffer;
    int descriptor;           /* -1 to keep everything in the buffer */
    const char *complaint;    /* what a message about this file starts with */
    char name[PATH_MAX];      /* as it was given */
    char target[PATH_MAX];    /* with links followed */
    char temporary[PATH_MAX]; /* empty while the file has no such name */
    bool is_nameless;
};

bool output_check(csvm_context *context, const char *path, const char *complaint);
csvm_output *output_open(csvm_context *context, const char *path, const char *complaint);
csvm_output *output_in_memory(csvm_context *context);

/* Writes what is in the buffer and then `text`, which may be NULL, and clears them. */
bool output_flush(csvm_context *context, csvm_output *output, struct text *text);
bool output_commit(csvm_context *context, csvm_output *output);
void output_close(csvm_output *output);

/* Adds the text of one row. */
typedef void row_writer(const void *job, size_t row, struct text *text);

/* Writes rows 0 to count - 1 in order, formatting them in parallel. `numbers` is roughly how many
 * they hold in all. */
bool output_rows(csvm_context *context, csvm_output *output, size_t count, size_t numbers,
                 row_writer *write_row, const void *job);

#endif
