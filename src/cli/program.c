#include "cli/program.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/port.h"

void print_text(void *stream, const char *text)
{
    fputs(text, stream);
    fflush(stream);
}

void program_start(struct program *program)
{
    *program = (struct program){csvm_context_new(), csvm_options_new(), .report = stdout};
    if (!program->context || !program->options)
        program_fail(program, "out of memory");
    csvm_context_set_warnings(program->context, print_text, stderr);
}

static void release(struct program *program)
{
    csvm_output_close(program->output);
    csvm_options_free(program->options);
    csvm_context_free(program->context);
}

int program_finish(struct program *program)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        program_fail(program, "can't write to standard output: %s", strerror(errno));
    release(program);
    if (program->before_exit)
        program->before_exit(EXIT_SUCCESS);
    return EXIT_SUCCESS;
}

void program_fail(struct program *program, const char *format, ...)
{
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs(isatty(STDERR_FILENO) ? "\r\033[KERROR: " : "ERROR: ",
          stderr); /* over any progress line */
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    csvm_output_close(program->output);
    if (program->before_exit)
        program->before_exit(EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

void program_check(struct program *program, csvm_status status)
{
    if (status != CSVM_OK)
        program_fail(program, "%s", csvm_context_message(program->context));
}

void *program_allocate(struct program *program, size_t count, size_t size)
{
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block)
        program_fail(program, "out of memory");
    return block;
}

static bool find_regular_file(const char *path, int standard, struct stat *status)
{
    int result = strcmp(path, "-") == 0 ? fstat(standard, status) : stat(path, status);
    return result == 0 && S_ISREG(status->st_mode);
}

bool is_same_file(const char *input, const char *output)
{
    struct stat read;
    struct stat written;
    return find_regular_file(input, STDIN_FILENO, &read) &&
           find_regular_file(output, STDOUT_FILENO, &written) && read.st_dev == written.st_dev &&
           read.st_ino == written.st_ino;
}

void program_plan_output(struct program *program, const char *output, const char *const *inputs,
                         size_t input_count)
{
    if (strcmp(output, "-") == 0)
        program->report = stderr;
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i] && is_same_file(inputs[i], output))
            program_fail(program, "the output %s would overwrite the input %s", output, inputs[i]);
}

/* Neither need exist yet, so it is their folders that are compared. */
static bool has_same_place(const char *path, const char *other)
{
    struct stat folders[2];
    const char *names[2];
    for (size_t i = 0; i < 2; i++) {
        const char *whole = i == 0 ? path : other;
        char folder[PATH_MAX];
        names[i] = port_base_name(whole);
        snprintf(folder, sizeof folder, "%.*s.", (int)(names[i] - whole), whole);
        if (stat(folder, &folders[i]) != 0)
            return false;
    }
    return strcmp(names[0], names[1]) == 0 && folders[0].st_dev == folders[1].st_dev &&
           folders[0].st_ino == folders[1].st_ino;
}

void program_keep_apart(struct program *program, const char *output, const char *other)
{
    if (output && other && strcmp(output, "/dev/null") != 0 &&
        (has_same_place(output, other) || (strcmp(other, "-") != 0 && is_same_file(other, output))))
        program_fail(program, "two outputs would go to %s", output);
}

void program_open_output(struct program *program, const char *path)
{
    program_check(program, csvm_output_open(program->context, path, &program->output));
}

void program_commit_output(struct program *program)
{
    program_check(program, csvm_output_commit(program->context, program->output));
    csvm_output_close(program->output);
    program->output = NULL;
}

csvm_data *program_next_batch(struct program *program, csvm_reader *reader, size_t most_rows)
{
    csvm_data *batch = NULL;
    program_check(program, csvm_reader_next(program->context, reader, most_rows, &batch));
    return batch;
}

void print_circular_scores(FILE *stream, const char *prefix, const csvm_scores *scores)
{
    double steps = csvm_scores_get(scores, CSVM_CIRCULAR_MAE);
    double angle = csvm_scores_get(scores, CSVM_ANGULAR_ERROR);
    if (isnan(steps))
        return;
    fprintf(stream, "%sCircular MAE = %g (steps)\n", prefix, steps);
    fprintf(stream, "%sLarge errors = %g%%\n", prefix, csvm_scores_get(scores, CSVM_LARGE_ERRORS));
    if (!isnan(angle))
        fprintf(stream, "%sMean angular error = %g\n", prefix, angle);
}
