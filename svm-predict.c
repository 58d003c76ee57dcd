#include <string.h>

#include "cli/arguments.h"
#include "cli/csv.h"
#include "cli/predictions.h"
#include "cli/table_options.h"
#include "port/port.h"
#include "report/report.h"

static const char USAGE[] =
    "Usage: svm-predict [options] test_file model_file output_file\n"
    "-b 0|1 : write probabilities too, from a model trained with -b 1 (default 0)\n"
    "-q : no summary\n"
    "--values : write a header, then each row's label and decision values\n"
    "--angle : write each row's direction instead of its class: an angle if the model has a\n"
    "        period, else a fractional place on the ring, from 0\n"
    "--arc Q[,Q...] : write a header, then each row's label and the ends of an arc that holds the\n"
    "        truth with probability Q, such as 0.9; the model needs -b 1\n"
    "--report FILE.html : also write a page with the scores, the errors and the "
    "plane\n" THREADS_USAGE HELP_USAGE
    "A model that was trained on a table reads a table, and writes one. These are for it:\n"
    "--keep A,B : copy these columns to the output, and count each row's gaps\n"
    "--missing [NAME=]CODE,... : more codes for no value; with no name, in all columns\n"
    "--latest : of a forecast, write only each series' last time\n"
    "--time-format FORMAT, --decimal .|, : as in training, for a table that is written otherwise\n"
    "A file named - is standard input or output.\n";

enum { TEST_FILE, MODEL_FILE, OUTPUT_FILE, FILES };

struct request {
    bool quiet;
    struct wanted wanted;
    struct table_request table;
    bool wants_latest;
    const char *report; /* or NULL */
    const char *const *files;
};

static void take_coverages(struct arguments *arguments, struct wanted *wanted)
{
    const char *at = arguments_text(arguments);
    wanted->written_arcs = 0;
    for (char *end = NULL; !end || *end; at = end + 1) {
        double coverage = port_strtod(at, &end);
        if (!(coverage > 0 && coverage < 1) || (*end && *end != ','))
            arguments_refuse(arguments,
                             "not a probability between 0 and 1, such as 0.9 or 0.5,0.9");
        if (wanted->written_arcs == MOST_WRITTEN_ARCS)
            arguments_refuse(arguments, "more than 8 arcs");
        wanted->coverages[wanted->written_arcs++] = coverage;
    }
    wanted->arcs = wanted->written_arcs;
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
            take_coverages(&arguments, &request.wanted);
        else if (arguments_is_flag(&arguments, "--latest"))
            request.wants_latest = true;
        else if (arguments_is(&arguments, "--report"))
            request.report = arguments_text(&arguments);
        else if (!take_test_table_option(&arguments, &request.table) &&
                 !arguments_take_threads(&arguments))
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
        program_fail(program, "--angle needs a model of a circular type, such as -s 5");
    wanted.scores = !request->quiet || request->report;
    if (request->report && !csvm_model_labels(model) && !csvm_model_ahead(model, 0))
        program_fail(program,
                     "--report needs a forecast, or a model with classes, not of type 2, 3 or 4");
    if (wanted.arcs > 0 && !has_arcs(model))
        program_fail(program,
                     "--arc needs a model of types 5 to 10, with a ring, trained with -b 1");
    if (request->report)
        report_want(model, &wanted);
    if (wanted.probabilities &&
        !is_calibrated) /* LIBSVM's spelling, for scripts that look for it */
        program_fail(program, "Model does not support probabiliy estimates");
    if (!request->quiet && !wanted.probabilities && wanted.written_arcs == 0 && is_calibrated &&
        !csvm_model_ahead(model, 0))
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

static void expect_table(struct program *program, struct request *request, csvm_reader *reader,
                         const csvm_model *model)
{
    if (request->wants_latest && !csvm_model_ahead(model, 0))
        program_fail(program, "--latest needs a model that was trained with --ahead");
    if (request->table.option && !reads_tables(model))
        program_fail(program, "%s needs a model that was trained on a table",
                     request->table.option);
    if (!reads_tables(model))
        return;
    csvm_encoding *encoding = table_encoding(program, &request->table);
    keep_key_columns(program, model, encoding);
    if (request->wants_latest || !request->quiet || request->report)
        program_check(program, csvm_encoding_add(program->context, encoding,
                                                 request->wants_latest ? CSVM_SET_LATEST
                                                                       : CSVM_SET_LATE_LABELS,
                                                 NULL, NULL));
    program_check(program,
                  csvm_reader_encode_for(program->context, reader, split_csv, encoding, model));
}

static void predict_file(struct program *program, const struct request *request,
                         csvm_reader *reader, const csvm_model *model)
{
    const char *const *files = request->files;
    struct predictions_file file;
    predictions_open(&file, program, model, request->table.encoding,
                     suit_to_model(program, request, model), files[OUTPUT_FILE]);
    struct report *report = request->report ? report_new(&file) : NULL;
    for (csvm_data *batch = NULL; (batch = program_next_batch(program, reader, file.most_rows));) {
        predictions_add(&file, batch);
        if (report)
            report_add(report, batch);
        csvm_data_free(batch);
    }
    program_commit_output(program);
    if (report) {
        program_open_output(program, request->report);
        report_write(report, port_base_name(files[TEST_FILE]), port_base_name(files[MODEL_FILE]),
                     program->output);
        program_commit_output(program);
    }
    for (size_t h = 0; h < file.horizons && !request->quiet; h++)
        outlook_summarise(&file.outlooks[h], program->report);
    report_free(report);
    predictions_close(&file);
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
    program_check(&program, csvm_reader_open(program.context, files[TEST_FILE], 1, &reader));
    csvm_status loaded = csvm_model_load(program.context, files[MODEL_FILE], &model);
    if (loaded == CSVM_BAD_INPUT) /* scripts look for LIBSVM's line */
        fprintf(stderr, "can't open model file %s\n", files[MODEL_FILE]);
    program_check(&program, loaded);
    expect_table(&program, &request, reader, model);
    predict_file(&program, &request, reader, model);

    csvm_reader_close(reader);
    csvm_encoding_free(request.table.encoding);
    csvm_model_free(model);
    return program_finish(&program);
}
