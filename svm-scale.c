#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/arguments.h"

static const char USAGE[] =
    "Usage: svm-scale [options] data_file\n"
    "Writes the data to standard output, with each feature's range mapped onto the limits.\n"
    "-l LOWER : the features' lower limit (default -1)\n"
    "-u UPPER : the features' upper limit (default 1)\n"
    "-y LOWER UPPER : limits for the labels (default: they are not scaled)\n"
    "-s FILE : save the limits and ranges\n"
    "-r FILE : use the limits and ranges that were saved\n" THREADS_USAGE HELP_USAGE
    "A file named - is standard input.\n";

enum { BATCH_ROWS = 1 << 16 };

struct request {
    double lower, upper, label_lower, label_upper;
    bool scales_labels;
    const char *save, *restore;
    const char *const *files;
};

/* Batches from a source that cannot be read twice. */
struct kept {
    struct kept *next;
    csvm_data *batch;
};

static struct request read_request(struct program *program, const char *const *words)
{
    struct arguments arguments = {program, USAGE, words, NULL, NULL};
    struct request request = {.lower = -1, .upper = 1};
    while (arguments_next(&arguments)) {
        if (arguments_is(&arguments, "-l")) {
            request.lower = arguments_number(&arguments);
        } else if (arguments_is(&arguments, "-u")) {
            request.upper = arguments_number(&arguments);
        } else if (arguments_is(&arguments, "-y")) {
            request.scales_labels = true;
            request.label_lower = arguments_number(&arguments);
            request.label_upper = arguments_number(&arguments);
        } else if (arguments_is(&arguments, "-s")) {
            request.save = arguments_text(&arguments);
        } else if (arguments_is(&arguments, "-r")) {
            request.restore = arguments_text(&arguments);
        } else if (!arguments_take_threads(&arguments)) {
            arguments_misuse(&arguments, "unknown option");
        }
    }
    request.files = arguments_files(&arguments, 1, 1);
    if (request.save && request.restore)
        program_fail(program, "cannot use -r and -s simultaneously");
    return request;
}

static csvm_scaling *make_scaling(struct program *program, const struct request *request)
{
    csvm_context *context = program->context;
    csvm_scaling *scaling = NULL;
    program_check(program, csvm_scaling_new(context, request->lower, request->upper, &scaling));
    if (request->scales_labels)
        program_check(program, csvm_scaling_set_label_limits(context, scaling, request->label_lower,
                                                             request->label_upper));
    if (request->restore)
        program_check(program, csvm_scaling_load(context, scaling, request->restore));
    return scaling;
}

/* Opening /dev/stdin again may not go back to its start. */
static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && strncmp(path, "/dev/", strlen("/dev/")) != 0 &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Returns the batches, unless the file can be read again. */
static struct kept *observe(struct program *program, csvm_scaling *scaling, const char *path)
{
    csvm_reader *reader = NULL;
    struct kept *first = NULL;
    struct kept **last = can_be_read_twice(path) ? NULL : &first;
    program_check(program, csvm_reader_open(program->context, path, 1, &reader));
    for (csvm_data *batch = NULL; (batch = program_next_batch(program, reader, BATCH_ROWS));) {
        program_check(program, csvm_scaling_observe(program->context, scaling, batch));
        if (last) {
            *last = program_allocate(program, 1, sizeof **last);
            (*last)->batch = batch;
            last = &(*last)->next;
        } else {
            csvm_data_free(batch);
        }
    }
    csvm_reader_close(reader);
    program_check(program, csvm_scaling_settle(program->context, scaling));
    return first;
}

static void write_batch(struct program *program, csvm_scaling *scaling, csvm_data *batch)
{
    program_check(program,
                  csvm_scaling_write_rows(program->context, scaling, batch, program->output));
    csvm_data_free(batch);
}

static void write_rows(struct program *program, csvm_scaling *scaling, const char *path,
                       struct kept *kept)
{
    program_open_output(program, "-");
    if (!kept) {
        csvm_reader *reader = NULL;
        program_check(program, csvm_reader_open(program->context, path, 1, &reader));
        for (csvm_data *batch = NULL; (batch = program_next_batch(program, reader, BATCH_ROWS));)
            write_batch(program, scaling, batch);
        csvm_reader_close(reader);
    }
    while (kept) {
        struct kept *next = kept->next;
        write_batch(program, scaling, kept->batch);
        free(kept);
        kept = next;
    }
    program_commit_output(program);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct request request = read_request(&program, words_of(argc, argv));
    program_plan_output(&program, "-", request.files, 1);
    if (request.save)
        program_plan_output(&program, request.save, request.files, 1);

    csvm_scaling *scaling = make_scaling(&program, &request);
    struct kept *kept = observe(&program, scaling, request.files[0]);
    if (request.save) {
        program_open_output(&program, request.save);
        program_check(&program,
                      csvm_scaling_write_ranges(program.context, scaling, program.output));
        program_commit_output(&program);
    }
    write_rows(&program, scaling, request.files[0], kept);
    csvm_scaling_free(scaling);
    return program_finish(&program);
}
