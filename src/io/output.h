/* Writing text to a file, through a draft, or to memory. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/text.h"
#include "io/draft.h"

struct csvm_output {
    struct text buffer;
    const char *complaint; /* what a message about this file starts with */
    struct draft draft;    /* with no descriptor, everything stays in the buffer */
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
