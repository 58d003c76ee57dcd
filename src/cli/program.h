/* What every program does alike: its context, its messages, and ending with exit 1. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include <stdbool.h>
#include <stdio.h>

#include "csvm.h"

struct program {
    csvm_context *context;
    csvm_options *options;
    csvm_output *output;             /* discarded if the program fails */
    void (*before_exit)(int status); /* or NULL */
    FILE *report; /* for the log and summaries: stdout, unless that is the output */
};

void program_start(struct program *program);

/* Returns main's result. */
int program_finish(struct program *program);

_Noreturn void program_fail(struct program *program, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Ends the program, with the context's message, unless the status is CSVM_OK. */
void program_check(struct program *program, csvm_status status);

void *program_allocate(struct program *program, size_t count, size_t size);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *input, const char *output);

/* Refuses an output that is one of the inputs, of which some may be NULL, and moves the report out
 * of its way. */
void program_plan_output(struct program *program, const char *output, const char *const *inputs,
                         size_t input_count);

/* Refuses two outputs, of which either may be NULL, that would be one file. */
void program_keep_apart(struct program *program, const char *output, const char *other);

void program_open_output(struct program *program, const char *path);
/* Puts it in place, and closes it. */
void program_commit_output(struct program *program);

/* NULL at the end. */
csvm_data *program_next_batch(struct program *program, csvm_reader *reader, size_t most_rows);

/* A csvm_text_callback whose user is a FILE. */
void print_text(void *stream, const char *text);

/* The lines that follow the accuracy when there is a ring, each after `prefix`. */
void print_circular_scores(FILE *stream, const char *prefix, const csvm_scores *scores);

#endif
