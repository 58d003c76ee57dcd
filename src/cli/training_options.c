#include "cli/training_options.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"
#include "port/port.h"

static const struct {
    const char *name;
    csvm_option option;
} NUMBER_OPTIONS[] = {
    {"-s", CSVM_TYPE},
    {"-t", CSVM_KERNEL},
    {"-d", CSVM_DEGREE},
    {"-g", CSVM_GAMMA},
    {"-r", CSVM_COEF0},
    {"-c", CSVM_COST},
    {"-m", CSVM_CACHE_SIZE},
    {"-e", CSVM_TOLERANCE},
    {"-h", CSVM_SHRINKING},
    {"-n", CSVM_NU},
    {"-p", CSVM_EPSILON},
    {"--widths", CSVM_WIDTH_ROUNDS},
    {"--region", CSVM_REGION_ROWS},
};

static bool take_number_option(struct arguments *arguments)
{
    for (size_t i = 0; i < sizeof NUMBER_OPTIONS / sizeof *NUMBER_OPTIONS; i++) {
        if (arguments_is(arguments, NUMBER_OPTIONS[i].name)) {
            arguments_set(arguments, NUMBER_OPTIONS[i].option);
            return true;
        }
    }
    return false;
}

static void take_weight(struct arguments *arguments, struct training_request *request)
{
    double weight = arguments_number(arguments);
    if (!(weight >= 0 && isfinite(weight)))
        arguments_refuse(arguments, "a weight must be a finite number, 0 or more");
    struct class_option *weights =
        realloc(request->weights, (request->weight_count + 1) * sizeof *weights);
    if (!weights)
        program_fail(arguments->program, "out of memory");
    weights[request->weight_count++] =
        (struct class_option){arguments->option + strlen("-w"), weight};
    request->weights = weights;
}

static void weigh_classes(struct program *program, struct training_request *request,
                          const csvm_data *data)
{
    const double *known = csvm_data_labels(data);
    while (isnan(*known)) /* a forecast's first row has the label of some horizon */
        known++;
    bool has_words = csvm_data_word(data, *known) != NULL;
    for (size_t i = 0; i < request->weight_count; i++) {
        struct class_option given = request->weights[i];
        double label = has_words ? csvm_data_label_of_word(data, given.label) : 0;
        if (isnan(label))
            program_fail(program, "-w%s: there is no such class", given.label);
        if (!has_words && *given.label && !parse_word(given.label, &label))
            program_fail(program, "-w%s %g: the label after -w is not a number", given.label,
                         given.weight);
        program_check(program, csvm_options_weigh_class(program->context, program->options, label,
                                                        given.weight));
    }
    free(request->weights);
    request->weights = NULL;
}

static csvm_folds take_folds(struct arguments *arguments)
{
    static const char *const NAMES[] = {[CSVM_BLOCKED_FOLDS] = "blocked",
                                        [CSVM_FORWARD_FOLDS] = "forward",
                                        [CSVM_SHUFFLED_FOLDS] = "shuffled"};
    const char *name = arguments_text(arguments);
    for (size_t kind = 0; kind < sizeof NAMES / sizeof *NAMES; kind++)
        if (NAMES[kind] && strcmp(name, NAMES[kind]) == 0)
            return (csvm_folds)kind;
    arguments_refuse(arguments, "not blocked, forward or shuffled");
}

static bool take_fold_option(struct arguments *arguments, struct training_request *request)
{
    struct program *program = arguments->program;
    if (arguments_is(arguments, "--folds")) {
        csvm_folds folds = take_folds(arguments);
        request->is_blocked = folds != CSVM_SHUFFLED_FOLDS;
        csvm_options_set(program->context, program->options, CSVM_FOLDS, folds);
    } else if (arguments_is(arguments, "--gap")) {
        request->gap = arguments_text(arguments);
    } else if (arguments_is(arguments, "--groups")) {
        request->inputs[GROUPS_FILE] = arguments_text(arguments);
    } else if (arguments_is(arguments, "--held-out")) {
        request->held_out = arguments_text(arguments);
    } else {
        return false;
    }
    request->fold_option = arguments->option;
    return true;
}

void take_training_option(struct arguments *arguments, struct training_request *request)
{
    if (arguments_is(arguments, "-q")) {
        request->quiet = true;
    } else if (arguments_is(arguments, "-v")) {
        request->folds = (size_t)arguments_whole(arguments, 2, INT_MAX);
    } else if (arguments_is(arguments, "-w")) {
        take_weight(arguments, request);
    } else if (arguments_is(arguments, "-b")) {
        request->wants_probabilities = arguments_set(arguments, CSVM_PROBABILITY) != 0;
    } else if (arguments_is(arguments, "--seed")) {
        arguments_set(arguments, CSVM_SEED);
        request->has_seed = true;
    } else if (arguments_is(arguments, "--weights")) {
        request->inputs[WEIGHTS_FILE] = arguments_text(arguments);
    } else if (arguments_is_flag(arguments, "--scale") ||
               arguments_is_flag(arguments, "--no-scale")) {
        request->scale_option = arguments->option;
    } else if (arguments_is(arguments, "--ring")) {
        request->ring = arguments_text(arguments);
    } else if (!take_number_option(arguments) && !take_fold_option(arguments, request) &&
               !take_table_option(arguments, &request->table) && !arguments_take_ring(arguments) &&
               !arguments_take_threads(arguments)) {
        arguments_misuse(arguments, "unknown option");
    }
}

static bool has_words(const char *list)
{
    return list[strspn(list, "0123456789+-.,eE \t")] != '\0' || !strpbrk(list, "0123456789");
}

/* --auto always has folds, and its seed draws the samples too. */
static void check_fold_options(struct program *program, const struct training_request *request)
{
    bool has_folds = request->folds || request->wants_probabilities;
    if (request->is_automatic)
        return;
    if (request->held_out && !request->folds)
        program_fail(program, "--held-out needs -v");
    if (request->fold_option && !has_folds)
        program_fail(program, "%s needs -v or -b 1", request->fold_option);
    if (request->has_seed && (request->is_blocked || !has_folds))
        program_fail(program, "--seed needs shuffled folds: -v or -b 1, without --folds blocked");
}

void settle_training_request(struct program *program, struct training_request *request)
{
    bool is_table = request->table.label != NULL;
    check_fold_options(program, request);
    bool refuses_scaling =
        request->scale_option && strcmp(request->scale_option, "--no-scale") == 0;
    if (!is_table && (request->table.option || (refuses_scaling && !request->is_automatic)))
        program_fail(program, "%s is for a table, and needs --label",
                     request->table.option ? request->table.option : request->scale_option);
    if (is_table || request->scale_option)
        csvm_options_set(program->context, program->options, CSVM_SCALE, !refuses_scaling);
    if (request->ring && !(is_table && has_words(request->ring))) {
        if (csvm_options_set_ring(program->context, program->options, request->ring) != CSVM_OK)
            program_fail(program, "--ring %s: %s", request->ring,
                         csvm_context_message(program->context));
        request->ring = NULL;
    }
}

static csvm_data *read_sparse_files(struct program *program, const char *const *inputs)
{
    csvm_context *context = program->context;
    csvm_data *data = NULL;
    program_check(program, csvm_data_read(context, inputs[DATA_FILE], &data));
    if (inputs[WEIGHTS_FILE])
        program_check(program, csvm_data_read_weights(context, data, inputs[WEIGHTS_FILE]));
    if (inputs[GROUPS_FILE])
        program_check(program, csvm_data_read_groups(context, data, inputs[GROUPS_FILE]));
    return data;
}

/* Only the data says whether the rows have times. */
static void set_gap(struct program *program, const char *text, const csvm_data *data)
{
    bool has_times = csvm_data_times(data) != NULL;
    double gap = csvm_duration(text);
    if (has_times ? isnan(gap) && !(parse_word(text, &gap) && gap == 0) : !parse_word(text, &gap))
        program_fail(program, "--gap %s: %s", text,
                     has_times ? "the rows have times, so give a time such as 90m, 6h or 2d"
                               : "the rows have no times, so give a number of rows");
    program_check(program, csvm_options_set(program->context, program->options, CSVM_GAP, gap));
}

csvm_data *read_training_data(struct program *program, struct training_request *request)
{
    const char *const *inputs = request->inputs;
    csvm_table rest = {
        .weights = inputs[WEIGHTS_FILE], .groups = inputs[GROUPS_FILE], .ring = request->ring};
    csvm_data *data = request->table.label
                          ? read_table(program, &request->table, inputs[DATA_FILE], rest)
                          : read_sparse_files(program, inputs);
    weigh_classes(program, request, data);
    if (request->gap)
        set_gap(program, request->gap, data);
    return data;
}

void plan_training_output(struct program *program, const struct training_request *request,
                          const char *path, bool is_model)
{
    if (!path)
        return;
    program_plan_output(program, path, request->inputs, INPUT_FILES);
    program_check(program, is_model ? csvm_model_check_path(program->context, path)
                                    : csvm_output_check(program->context, path));
}

void name_after_data(struct program *program, const struct training_request *request,
                     const char *suffix, char *path)
{
    const char *file = request->inputs[DATA_FILE];

    if (strcmp(file, "-") == 0)
        program_fail(program, "name the %s file when the data comes from standard input", suffix);
    snprintf(path, PATH_MAX, "%s%s", port_base_name(file), suffix);
}

static void write_held_out_horizon(struct program *program, bool is_table, const csvm_data *data,
                                   const csvm_summary *summary, size_t horizon)
{
    const double *labels = csvm_summary_held_out(summary, horizon);
    const char *ahead = csvm_summary_ahead(summary, horizon);
    for (size_t row = 0; row < csvm_data_rows(data); row++) {
        if (is_table && isnan(labels[row]))
            continue;
        write_label(program, "", csvm_data_word(data, labels[row]), labels[row]);
        if (is_table)
            write_label(program, ",", NULL, (double)csvm_data_line(data, row));
        if (ahead) {
            csvm_output_text(program->output, ",");
            write_text_cell(program, "", ahead);
        }
        csvm_output_text(program->output, "\n");
    }
}

/* A table's rows come with their lines, since those with no label, or no fold, are skipped. */
static void write_held_out(struct program *program, const struct training_request *request,
                           const csvm_data *data, const csvm_summary *summary)
{
    const char *label = request->table.label;
    if (!request->held_out)
        return;
    program_open_output(program, request->held_out);
    if (label) {
        write_text_cell(program, PREDICTION_PREFIX, label);
        csvm_output_text(program->output,
                         csvm_summary_ahead(summary, 0) ? ",line,ahead\n" : ",line\n");
    }
    for (size_t horizon = 0; horizon < csvm_summary_horizons(summary); horizon++)
        write_held_out_horizon(program, label != NULL, data, summary, horizon);
    program_commit_output(program);
}

csvm_summary *validate_and_save(struct program *program, const struct training_request *request,
                                const csvm_data *data)
{
    csvm_summary *summary = NULL;
    program_check(
        program, csvm_validate(program->context, data, program->options, request->folds, &summary));
    write_held_out(program, request, data, summary);
    return summary;
}

csvm_summary *tune_and_save(struct program *program, const struct training_request *request,
                            const csvm_data *data, const char *path)
{
    csvm_summary *summary = NULL;
    csvm_model *model = NULL;
    if (request->folds)
        csvm_options_set(program->context, program->options, CSVM_AUTO_FOLDS,
                         (double)request->folds);
    program_check(program, csvm_auto(program->context, data, program->options, &model, &summary));
    if (path)
        program_check(program, csvm_model_save(program->context, model, path));
    csvm_model_free(model);
    write_held_out(program, request, data, summary);
    return summary;
}

void train_and_save(struct program *program, const csvm_data *data, const char *path)
{
    csvm_model *model = NULL;
    program_check(program, csvm_train(program->context, data, program->options, &model));
    program_check(program, csvm_model_save(program->context, model, path));
    csvm_model_free(model);
}
