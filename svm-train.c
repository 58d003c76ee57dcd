#include <limits.h>
#include <math.h>

#include "cli/progress.h"
#include "cli/training_options.h"

static const char USAGE[] =
    "Usage: svm-train [options] training_file [model_file]\n"
    "-s TYPE : what to learn (default 0)\n" TYPES_USAGE
    "-g GAMMA : (default 1 / the largest feature index)\n"
    "-c C : the cost of an error (default 1)\n"
    "-v N : N-fold cross-validation; no model is written\n"
    "--held-out FILE : with -v, write each row's held-out prediction\n"
    "-q : no log\n" TRAINING_USAGE("100") "A file named - is standard input or output.\n";

static void print_scores(FILE *stream, const csvm_scores *scores)
{
    double accuracy = csvm_scores_get(scores, CSVM_ACCURACY);
    if (isnan(accuracy))
        fprintf(stream,
                "Cross Validation Mean squared error = %g\n"
                "Cross Validation Squared correlation coefficient = %g\n",
                csvm_scores_get(scores, CSVM_SQUARED_ERROR),
                csvm_scores_get(scores, CSVM_SQUARED_CORRELATION));
    else
        fprintf(stream, "Cross Validation Accuracy = %g%%\n", accuracy);
    print_circular_scores(stream, "Cross Validation ", scores);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct arguments arguments = {&program, USAGE, words_of(argc, argv), NULL, NULL};
    struct training_request request = {0};
    while (arguments_next(&arguments))
        take_training_option(&arguments, &request);
    const char *const *files = arguments_files(&arguments, 1, 2);
    request.inputs[DATA_FILE] = files[0];
    settle_training_request(&program, &request);
    const char *output = request.folds ? request.held_out : files[1];
    if (output) /* before anything is logged */
        program_plan_output(&program, output, NULL, 0);
    struct progress progress = {.program = &program};
    if (!request.quiet)
        progress_start(&progress, &program, request.folds ? "cross-validating" : "training");

    csvm_data *data = read_training_data(&program, &request);
    char default_path[PATH_MAX];
    if (!request.folds && !output) {
        name_after_data(&program, &request, ".model", default_path);
        output = default_path;
    }
    plan_training_output(&program, &request, output, !request.folds);
    csvm_scores *scores = request.folds ? validate_and_save(&program, &request, data) : NULL;
    if (!scores)
        train_and_save(&program, data, output);
    progress_stop(&progress);
    if (scores)
        print_scores(program.report, scores);
    csvm_scores_free(scores);
    csvm_data_free(data);
    return program_finish(&program);
}
