#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"

static const char USAGE[] =
    "Usage: svm-predict [options] test_file model_file output_file\n"
    "-q : no summary\n"
    "--values : write a header, then each row's label and decision values\n"
    "--angle : write each row's direction instead of its class: an angle if the model has a\n"
    "        period, else a fractional place on the ring, from 0\n" THREADS_USAGE HELP_USAGE
    "A file named - is standard input or output.\n";

enum { TEST_FILE, MODEL_FILE, OUTPUT_FILE, FILES };
enum { BATCH_ROWS = 1 << 14, BATCH_VALUES = 1 << 18 };

struct request {
    bool quiet, wants_values, wants_angles;
    char **files;
};

/* What is known of one batch. Arrays that nothing needs are NULL. */
struct results {
    size_t most_rows, outputs;
    double *labels, *values, *angles;
};

static struct request read_request(struct program *program, char **words)
{
    struct arguments arguments = {program, USAGE, words, NULL, NULL};
    struct request request = {0};
    while (arguments_next(&arguments)) {
        if (arguments_is(&arguments, "-q"))
            request.quiet = true;
        else if (arguments_is(&arguments, "-b"))
            arguments_whole(&arguments, 0, 0);
        else if (arguments_is_flag(&arguments, "--values"))
            request.wants_values = true;
        else if (arguments_is_flag(&arguments, "--angle"))
            request.wants_angles = true;
        else if (!arguments_take_threads(&arguments))
            arguments_misuse(&arguments, "unknown option");
    }
    request.files = arguments_files(&arguments, FILES, FILES);
    if (strcmp(request.files[TEST_FILE], "-") == 0 && strcmp(request.files[MODEL_FILE], "-") == 0)
        program_fail(program, "the test file and the model cannot both be standard input");
    return request;
}

static bool has_plane(const csvm_model *model)
{
    csvm_type type = csvm_model_type(model);
    return type == CSVM_CIRCULAR || type == CSVM_CIRCULAR_ADJACENT || type == CSVM_BINARY_RELEVANCE;
}

static void write_name(csvm_output *output, const char *prefix, double number)
{
    csvm_output_text(output, prefix);
    csvm_output_number(output, number);
}

static void write_header(csvm_output *output, const csvm_model *model, bool wants_angles)
{
    const double *labels = csvm_model_labels(model);
    csvm_type type = csvm_model_type(model);
    csvm_output_text(output, wants_angles ? "angle" : "label");
    for (size_t k = 0, first = 0, second = 1; k < csvm_model_outputs(model); k++) {
        if (type == CSVM_ONE_VS_ALL) {
            write_name(output, " ", labels[k]);
        } else if (has_plane(model)) {
            write_name(output, type == CSVM_BINARY_RELEVANCE ? " code" : " f", (double)k + 1);
        } else {
            write_name(output, " ", labels[first]);
            write_name(output, "v", labels[second]);
            if (++second == csvm_model_classes(model))
                second = ++first + 1;
        }
    }
    csvm_output_text(output, "\n");
}

static struct results reserve_results(struct program *program, const struct request *request,
                                      const csvm_model *model)
{
    const csvm_ring *ring = csvm_model_ring(model);
    struct results results = {.most_rows = BATCH_ROWS};
    if (request->wants_values) {
        results.outputs = csvm_model_outputs(model);
        if (results.outputs * BATCH_ROWS > BATCH_VALUES)
            results.most_rows = BATCH_VALUES / results.outputs + 64;
        results.values =
            program_allocate(program, results.most_rows * results.outputs, sizeof(double));
    }
    results.labels = program_allocate(program, results.most_rows, sizeof(double));
    if (request->wants_angles || (ring && csvm_ring_period(ring) > 0))
        results.angles = program_allocate(program, results.most_rows, sizeof(double));
    return results;
}

static void write_rows(csvm_output *output, const struct results *results, const double *first,
                       size_t rows)
{
    for (size_t row = 0; row < rows; row++) {
        csvm_output_number(output, first[row]);
        for (size_t k = 0; k < results->outputs; k++)
            write_name(output, " ", results->values[row * results->outputs + k]);
        csvm_output_text(output, "\n");
    }
}

static void predict_all(struct program *program, const struct request *request,
                        const csvm_model *model, csvm_reader *reader, csvm_scores *scores)
{
    csvm_context *context = program->context;
    struct results results = reserve_results(program, request, model);
    for (;;) {
        csvm_data *batch = NULL;
        program_check(program, csvm_output_flush(context, program->output));
        program_check(program, csvm_reader_next(context, reader, results.most_rows, &batch));
        if (!batch)
            break;
        size_t rows = csvm_data_rows(batch);
        program_check(program, csvm_predict(context, model, batch, results.labels, results.values,
                                            results.angles));
        csvm_scores_add(scores, rows, csvm_data_labels(batch), results.labels, results.angles);
        write_rows(program->output, &results, request->wants_angles ? results.angles : results.labels,
                   rows);
        csvm_data_free(batch);
    }
    free(results.labels);
    free(results.values);
    free(results.angles);
}

static void summarise(struct program *program, const csvm_scores *scores)
{
    double scored = csvm_scores_get(scores, CSVM_ROWS_SCORED);
    double off_ring = csvm_scores_get(scores, CSVM_ROWS_OFF_RING);
    if (off_ring > 0)
        fprintf(stderr, "WARNING: %.0f row(s) have labels off the ring, and are not scored\n",
                off_ring);
    fprintf(program->report, "Accuracy = %g%% (%.0f/%.0f) (classification)\n",
            scored > 0 ? csvm_scores_get(scores, CSVM_ACCURACY) : 0,
            csvm_scores_get(scores, CSVM_ROWS_CORRECT), scored);
    print_circular_scores(program->report, "", scores);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    csvm_context *context = program.context;
    struct request request = read_request(&program, argv + (argc > 0));
    char **files = request.files;
    program_plan_output(&program, files[OUTPUT_FILE], files, OUTPUT_FILE);

    csvm_reader *reader = NULL;
    csvm_model *model = NULL;
    csvm_scores *scores = NULL;
    program_check(&program, csvm_reader_open(context, files[TEST_FILE], 1, &reader));
    program_check(&program, csvm_model_load(context, files[MODEL_FILE], &model));
    if (request.wants_angles && !has_plane(model))
        program_fail(&program, "--angle needs a model of a circular type (-s 5, 6 or 7)");
    program_check(&program, csvm_scores_new(context, model, &scores));
    program_check(&program, csvm_output_open(context, files[OUTPUT_FILE], &program.output));

    if (request.wants_values)
        write_header(program.output, model, request.wants_angles);
    predict_all(&program, &request, model, reader, scores);
    if (csvm_scores_get(scores, CSVM_ROWS_SCORED) + csvm_scores_get(scores, CSVM_ROWS_OFF_RING) == 0)
        program_fail(&program, "%s: no rows", files[TEST_FILE]);
    program_check(&program, csvm_output_commit(context, program.output));
    if (!request.quiet)
        summarise(&program, scores);

    csvm_scores_free(scores);
    csvm_model_free(model);
    csvm_reader_close(reader);
    return program_finish(&program);
}
