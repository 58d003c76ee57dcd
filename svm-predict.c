#include <string.h>

#include "cli/arguments.h"
#include "cli/csv.h"
#include "cli/predictions.h"
#include "report/report.h"

static const char USAGE[] =
    "Usage: svm-predict [options] test_file model_file output_file\n"
    "-b 0|1 : write probabilities too, from a model trained with -b 1 (default 0)\n"
    "-q : no summary\n"
    "--values : write a header, then each row's label and decision values\n"
    "--angle : write each row's direction instead of its class: an angle if the model has a\n"
    "        period, else a fractional place on the ring, from 0\n"
    "--arc Q : write a header, then each row's label and the first and last class of an arc that\n"
    "        holds the truth with probability Q, such as 0.9; the model needs -b 1\n"
    "--report FILE.html : also write a page with the scores, the errors and the "
    "plane\n" THREADS_USAGE HELP_USAGE
    "A model that was trained on a table reads a table, and writes one.\n"
    "A file named - is standard input or output.\n";

enum { TEST_FILE, MODEL_FILE, OUTPUT_FILE, FILES };

struct request {
    bool quiet;
    struct wanted wanted;
    const char *report; /* or NULL */
    const char *const *files;
};

static double take_coverage(struct arguments *arguments)
{
    double coverage = arguments_number(arguments);
    if (coverage <= 0 || coverage >= 1)
        arguments_refuse(arguments, "not a probability between 0 and 1, such as 0.9");
    return coverage;
}

static struct request read_request(struct program *program, const char *const *words)
{
    struct arguments arguments = {program, USAGE, words, NULL, NULL};
    struct request request = {0};
    while (arguments_next(&arguments)) {
        if (arguments_is(&arguments, "-q"))
            request.quiet = true;
        else if (arguments_is(&arguments, "-b"))
            request.wanted.probabilities = arguments_whole(&arguments, 0, 1) != 0;
        else if (arguments_is_flag(&arguments, "--values"))
            request.wanted.values = true;
        else if (arguments_is_flag(&arguments, "--angle"))
            request.wanted.angles = true;
        else if (arguments_is(&arguments, "--arc"))
            request.wanted.coverage = take_coverage(&arguments);
        else if (arguments_is(&arguments, "--report"))
            request.report = arguments_text(&arguments);
        else if (!arguments_take_threads(&arguments))
            arguments_misuse(&arguments, "unknown option");
    }
    request.files = arguments_files(&arguments, FILES, FILES);
    if (strcmp(request.files[TEST_FILE], "-") == 0 && strcmp(request.files[MODEL_FILE], "-") == 0)
        program_fail(program, "the test file and the model cannot both be standard input");
    if (request.wanted.probabilities && request.wanted.values)
        program_fail(program, "-b 1 and --values cannot go together");
    return request;
}

/* Returns what the output file will hold. */
static struct wanted suit_to_model(struct program *program, const struct request *request,
                                   const csvm_model *model)
{
    struct wanted wanted = request->wanted;
    bool is_calibrated = csvm_model_is_calibrated(model);
    if (wanted.angles && !has_plane(model))
        program_fail(program, "--angle needs a model of a circular type (-s 5, 6, 7 or 9)");
    wanted.points = request->report != NULL;
    if (request->report && !csvm_model_labels(model))
        program_fail(program, "--report needs a model with classes, not of type 2, 3 or 4");
    if (wanted.coverage > 0 &&
        !(is_calibrated && csvm_model_ring(model) && csvm_model_type(model) >= CSVM_CIRCULAR))
        program_fail(program,
                     "--arc needs a model of types 5 to 9, with a ring, trained with -b 1");
    if (wanted.probabilities &&
        !is_calibrated) /* LIBSVM's spelling, for scripts that look for it */
        program_fail(program, "Model does not support probabiliy estimates");
    if (!request->quiet && !wanted.probabilities && wanted.coverage == 0 && is_calibrated)
        fputs("Model supports probability estimates, but disabled in prediction.\n",
              program->report);
    if (!request->quiet && wanted.probabilities && is_regression(model))
        fprintf(program->report,
                "Prob. model for test data: target value = predicted value + z,\n"
                "z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=%g\n",
                csvm_model_laplace_scale(model));
    fflush(program->report);
    wanted.probabilities &= !is_regression(model);
    return wanted;
}

static void summarise(FILE *stream, const csvm_model *model, const csvm_scores *scores)
{
    double scored = csvm_scores_get(scores, CSVM_ROWS_SCORED);
    double off_ring = csvm_scores_get(scores, CSVM_ROWS_OFF_RING);
    if (off_ring > 0)
        fprintf(stderr, "WARNING: %.0f row(s) have labels off the ring, and are not scored\n",
                off_ring);
    if (scored == 0 && reads_tables(model))
        return;
    if (is_regression(model))
        fprintf(stream,
                "Mean squared error = %g (regression)\n"
                "Squared correlation coefficient = %g (regression)\n",
                csvm_scores_get(scores, CSVM_SQUARED_ERROR),
                csvm_scores_get(scores, CSVM_SQUARED_CORRELATION));
    else
        fprintf(stream, "Accuracy = %g%% (%.0f/%.0f) (classification)\n",
                scored > 0 ? csvm_scores_get(scores, CSVM_ACCURACY) : 0,
                csvm_scores_get(scores, CSVM_ROWS_CORRECT), scored);
    print_circular_scores(stream, "", scores);
}

static void plan_outputs(struct program *program, const struct request *request)
{
    const char *const *files = request->files;
    program_plan_output(program, files[OUTPUT_FILE], files, OUTPUT_FILE);
    if (!request->report)
        return;
    program_plan_output(program, request->report, files, OUTPUT_FILE);
    program_keep_apart(program, request->report, files[OUTPUT_FILE]);
    program_check(program, csvm_output_check(program->context, request->report));
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static void predict_file(struct program *program, const struct request *request,
                         csvm_reader *reader, const csvm_model *model, csvm_scores *scores)
{
    const char *const *files = request->files;
    struct predictions_file file;
    predictions_open(&file, program, model, suit_to_model(program, request, model),
                     files[OUTPUT_FILE]);
    struct report *report =
        request->report ? report_new(program, model, file.wanted.coverage) : NULL;
    for (csvm_data *batch = NULL; (batch = program_next_batch(program, reader, file.most_rows));) {
        predictions_add(&file, batch, scores);
        if (report)
            report_add(report, csvm_data_rows(batch), csvm_data_labels(batch), &file.predicted);
        csvm_data_free(batch);
    }
    predictions_commit(&file);
    if (report) {
        program_open_output(program, request->report);
        report_write(report, scores, base_name(files[TEST_FILE]), base_name(files[MODEL_FILE]),
                     program->output);
        program_commit_output(program);
    }
    report_free(report);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct request request = read_request(&program, words_of(argc, argv));
    const char *const *files = request.files;
    plan_outputs(&program, &request);

    csvm_reader *reader = NULL;
    csvm_model *model = NULL;
    csvm_scores *scores = NULL;
    program_check(&program, csvm_reader_open(program.context, files[TEST_FILE], 1, &reader));
    csvm_status loaded = csvm_model_load(program.context, files[MODEL_FILE], &model);
    if (loaded == CSVM_BAD_INPUT) /* scripts look for LIBSVM's line */
        fprintf(stderr, "can't open model file %s\n", files[MODEL_FILE]);
    program_check(&program, loaded);
    if (reads_tables(model))
        program_check(&program,
                      csvm_reader_expect_table(program.context, reader, model, split_csv));
    program_check(&program, csvm_scores_new(program.context, model, &scores));

    predict_file(&program, &request, reader, model, scores);
    if (!request.quiet)
        summarise(program.report, model, scores);

    csvm_scores_free(scores);
    csvm_reader_close(reader);
    csvm_model_free(model);
    return program_finish(&program);
}
