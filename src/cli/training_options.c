#include "cli/training_options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    csvm_option option;
} NUMBER_OPTIONS[] = {
    {"-s", CSVM_TYPE},      {"-t", CSVM_KERNEL}, {"-d", CSVM_DEGREE},     {"-g", CSVM_GAMMA},
    {"-r", CSVM_COEF0},     {"-c", CSVM_COST},   {"-m", CSVM_CACHE_SIZE}, {"-e", CSVM_TOLERANCE},
    {"-h", CSVM_SHRINKING}, {"-n", CSVM_NU},     {"-p", CSVM_EPSILON},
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

static void take_weight(struct arguments *arguments)
{
    struct program *program = arguments->program;
    const char *glued = arguments->option + strlen("-w");
    double weight = arguments_number(arguments);
    double label = 0;
    if (*glued && !parse_word(glued, &label))
        arguments_refuse(arguments, "the label after -w is not a number");
    arguments_check(arguments,
                    csvm_options_weigh_class(program->context, program->options, label, weight));
}

static bool take_fold_option(struct arguments *arguments, struct training_request *request)
{
    struct program *program = arguments->program;
    if (arguments_is(arguments, "--folds")) {
        request->is_blocked = strcmp(arguments_text(arguments), "blocked") == 0;
        if (!request->is_blocked && strcmp(arguments->value, "shuffled") != 0)
            arguments_refuse(arguments, "neither blocked nor shuffled");
        csvm_options_set(program->context, program->options, CSVM_FOLDS,
                         request->is_blocked ? CSVM_BLOCKED_FOLDS : CSVM_SHUFFLED_FOLDS);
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
    struct program *program = arguments->program;
    if (arguments_is(arguments, "-q")) {
        request->quiet = true;
    } else if (arguments_is(arguments, "-v")) {
        request->folds = (size_t)arguments_whole(arguments, 2, INT_MAX);
    } else if (arguments_is(arguments, "-w")) {
        take_weight(arguments);
    } else if (arguments_is(arguments, "-b")) {
        request->wants_probabilities = arguments_set(arguments, CSVM_PROBABILITY) != 0;
    } else if (arguments_is(arguments, "--seed")) {
        arguments_set(arguments, CSVM_SEED);
        request->has_seed = true;
    } else if (arguments_is(arguments, "--weights")) {
        request->inputs[WEIGHTS_FILE] = arguments_text(arguments);
    } else if (arguments_is_flag(arguments, "--scale")) {
        csvm_options_set(program->context, program->options, CSVM_SCALE, 1);
    } else if (!take_number_option(arguments) && !take_fold_option(arguments, request) &&
               !arguments_take_ring(arguments) && !arguments_take_threads(arguments)) {
        arguments_misuse(arguments, "unknown option");
    }
}

void check_training_request(struct program *program, const struct training_request *request)
{
    if (request->fold_option && !request->folds)
        program_fail(program, "%s needs -v", request->fold_option);
    if (request->has_seed && !request->wants_probabilities &&
        (!request->folds || request->is_blocked))
        program_fail(program, "--seed needs shuffled folds: -v without --folds blocked, or -b 1");
}

csvm_data *read_training_data(struct program *program, const struct training_request *request)
{
    csvm_context *context = program->context;
    const char *const *inputs = request->inputs;
    csvm_data *data = NULL;
    program_check(program, csvm_data_read(context, inputs[DATA_FILE], &data));
    if (inputs[WEIGHTS_FILE])
        program_check(program, csvm_data_read_weights(context, data, inputs[WEIGHTS_FILE]));
    if (inputs[GROUPS_FILE])
        program_check(program, csvm_data_read_groups(context, data, inputs[GROUPS_FILE]));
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
    const char *slash = strrchr(file, '/');
    if (strcmp(file, "-") == 0)
        program_fail(program, "name the %s file when the data comes from standard input", suffix);
    snprintf(path, PATH_MAX, "%s%s", slash ? slash + 1 : file, suffix);
}

csvm_scores *cross_validate(struct program *program, const struct training_request *request,
                            const csvm_data *data)
{
    size_t rows = csvm_data_rows(data);
    double *labels = program_allocate(program, rows, sizeof *labels);
    csvm_scores *scores = NULL;
    program_check(program, csvm_cross_validate(program->context, data, program->options,
                                               request->folds, labels, &scores));
    if (request->held_out) {
        program_open_output(program, request->held_out);
        for (size_t row = 0; row < rows; row++) {
            csvm_output_number(program->output, labels[row]);
            csvm_output_text(program->output, "\n");
        }
        program_commit_output(program);
    }
    free(labels);
    return scores;
}

void train_and_save(struct program *program, const csvm_data *data, const char *path)
{
    csvm_model *model = NULL;
    program_check(program, csvm_train(program->context, data, program->options, &model));
    program_check(program, csvm_model_save(program->context, model, path));
    csvm_model_free(model);
}
