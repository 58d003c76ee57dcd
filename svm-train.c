#include <limits.h>
#include <stdlib.h>

#include "cli/progress.h"
#include "cli/summary.h"
#include "cli/training_options.h"

static const char USAGE[] =
    "Usage: svm-train [options] training_file [model_file]\n"
    "To learn a direction from a table, and to forecast one from a log:\n"
    "    svm-train --auto --label dir --period 360 past.csv model\n"
    "    svm-train --auto --label dir --period 360 --time time --ahead 1h,6h log.csv model\n"
    "\n"
    "--auto : choose every option that is not given, calibrate, and print an honest score\n"
    "--budget SECONDS : cut that search short\n"
    "-s TYPE : what to learn (default 0; with --auto and a ring, 10)\n" TYPES_USAGE
    "-g GAMMA : (default 1 / the largest feature index)\n"
    "-c C : the cost of an error (default 1)\n"
    "--blend KERNEL:GAMMA:C,... : for type 10, the mean of up to four such fits\n"
    "-v N : N-fold cross-validation; no model is written\n"
    "--held-out FILE : with -v or --auto, write each row's held-out prediction\n"
    "-q : no log\n" TRAINING_USAGE("100") "A file named - is standard input or output.\n";

/* Moves past a number and the mark after it, or in place of a comma the end of the text. */
static double take_field(struct arguments *arguments, const char **at, char mark)
{
    char *end = NULL;
    double number = strtod(*at, &end);
    if (end == *at || !(*end == mark || (*end == '\0' && mark == ',')))
        arguments_refuse(arguments, "not KERNEL:GAMMA:C, such as 5:0.1:8,6:0.02:4");
    *at = end + (*end != '\0');
    return number;
}

static void take_blend(struct arguments *arguments)
{
    struct program *program = arguments->program;
    const char *at = arguments_text(arguments);
    do {
        double kernel = take_field(arguments, &at, ':');
        csvm_blend_part part = {kernel >= 0 && kernel < CHAR_MAX && kernel == (int)kernel
                                    ? (csvm_kernel)kernel
                                    : CSVM_PRECOMPUTED};
        part.gamma = take_field(arguments, &at, ':');
        part.cost = take_field(arguments, &at, ',');
        arguments_check(arguments, csvm_options_blend(program->context, program->options, part));
    } while (*at);
}

static const char *take_arguments(struct arguments *arguments, struct training_request *request)
{
    bool has_budget = false;
    while (arguments_next(arguments)) {
        if (arguments_is_flag(arguments, "--auto")) {
            request->is_automatic = true;
        } else if (arguments_is(arguments, "--budget")) {
            has_budget = true;
            if (arguments_set(arguments, CSVM_BUDGET) == 0)
                arguments_refuse(arguments, "the budget must be above 0");
        } else if (arguments_is(arguments, "--blend")) {
            take_blend(arguments);
        } else {
            take_training_option(arguments, request);
        }
    }
    const char *const *files = arguments_files(arguments, 1, 2);
    request->inputs[DATA_FILE] = files[0];
    if (has_budget && !request->is_automatic)
        program_fail(arguments->program, "--budget needs --auto");
    settle_training_request(arguments->program, request);
    return request->folds ? NULL : files[1];
}

/* NULL if nothing was cross-validated. */
static csvm_summary *run(struct program *program, struct training_request *request,
                         const char *model)
{
    csvm_data *data = read_training_data(program, request);
    csvm_summary *summary = NULL;
    char default_path[PATH_MAX];
    if (!request->folds && !model) {
        name_after_data(program, request, ".model", default_path);
        model = default_path;
    }
    plan_training_output(program, request, model, true);
    plan_training_output(program, request, request->held_out, false);
    program_keep_apart(program, model, request->held_out);
    if (request->is_automatic)
        summary = tune_and_save(program, request, data, model);
    else if (request->folds)
        summary = validate_and_save(program, request, data);
    else
        train_and_save(program, data, model);
    csvm_data_free(data);
    return summary;
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct arguments arguments = {&program, USAGE, words_of(argc, argv), NULL, NULL};
    struct training_request request = {0};
    const char *model = take_arguments(&arguments, &request);
    if (model) /* before anything is logged */
        program_plan_output(&program, model, NULL, 0);
    if (request.held_out)
        program_plan_output(&program, request.held_out, NULL, 0);
    struct progress progress = {.program = &program};
    if (!request.quiet)
        progress_start(&progress, &program,
                       request.is_automatic ? "tuning"
                       : request.folds      ? "cross-validating"
                                            : "training");
    csvm_summary *summary = run(&program, &request, model);
    progress_stop(&progress);
    if (summary)
        print_summary(program.report, summary);
    csvm_summary_free(summary);
    return program_finish(&program);
}
