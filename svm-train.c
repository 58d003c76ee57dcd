#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/progress.h"

static const char USAGE[] =
    "Usage: svm-train [options] training_file [model_file]\n"
    "-s TYPE : what to learn (default 0)\n"
    "        0 -- C-SVC, one against one\n"
    "        1 -- nu-SVC, one against one\n"
    "        2 -- one-class SVM\n"
    "        3 -- epsilon-SVR, a regression\n"
    "        4 -- nu-SVR, a regression\n"
    "        5 -- circular SVM\n"
    "        6 -- circular binary relevance\n"
    "        7 -- circular SVM with the two adjacent constraints only\n"
    "        8 -- C-SVC, one against all\n"
    "-t KERNEL : the kernel (default 2)\n"
    "        0 -- linear: u.v\n"
    "        1 -- polynomial: (gamma u.v + coef0)^degree\n"
    "        2 -- radial basis function: exp(-gamma |u - v|^2)\n"
    "        3 -- sigmoid: tanh(gamma u.v + coef0)\n"
    "        4 -- precomputed: each row is 0:serial, then its kernel values\n"
    "-d DEGREE : (default 3)\n"
    "-g GAMMA : (default 1 / the largest feature index)\n"
    "-r COEF0 : (default 0)\n"
    "-c C : the cost of an error (default 1)\n"
    "-n NU : for types 1, 2 and 4 (default 0.5)\n"
    "-p EPSILON : the half-width of type 3's tube (default 0.1)\n"
    "-b 0|1 : also fit probabilities, for types 0 to 4 (default 0)\n"
    "-wLABEL WEIGHT : multiplies C for that class (default 1)\n"
    "-m MB : the most memory for cached kernel values (default 100)\n"
    "-e TOLERANCE : when to stop (default 0.001)\n"
    "-h 0|1 : shrinking (default 1)\n"
    "-v N : N-fold cross-validation; no model is written\n"
    "-q : no log\n" RING_USAGE THREADS_USAGE HELP_USAGE
    "A file named - is standard input or output.\n";

static const struct {
    const char *name;
    csvm_option option;
} NUMBER_OPTIONS[] = {
    {"-s", CSVM_TYPE},      {"-t", CSVM_KERNEL}, {"-d", CSVM_DEGREE},     {"-g", CSVM_GAMMA},
    {"-r", CSVM_COEF0},     {"-c", CSVM_COST},   {"-m", CSVM_CACHE_SIZE}, {"-e", CSVM_TOLERANCE},
    {"-h", CSVM_SHRINKING}, {"-n", CSVM_NU},     {"-p", CSVM_EPSILON},    {"-b", CSVM_PROBABILITY},
};

struct request {
    bool quiet;
    size_t folds; /* 0 to train a model */
    char **files;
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

static struct request read_request(struct program *program, char **words)
{
    struct arguments arguments = {program, USAGE, words, NULL, NULL};
    struct request request = {0};
    while (arguments_next(&arguments)) {
        if (arguments_is(&arguments, "-q"))
            request.quiet = true;
        else if (arguments_is(&arguments, "-v"))
            request.folds = (size_t)arguments_whole(&arguments, 2, INT_MAX);
        else if (arguments_is(&arguments, "-w"))
            take_weight(&arguments);
        else if (!take_number_option(&arguments) && !arguments_take_ring(&arguments) &&
                 !arguments_take_threads(&arguments))
            arguments_misuse(&arguments, "unknown option");
    }
    request.files = arguments_files(&arguments, 1, 2);
    return request;
}

/* The training file's base name plus ".model", in the current directory. */
static void name_model(struct program *program, const char *training_file, char *path, size_t size)
{
    const char *slash = strrchr(training_file, '/');
    if (strcmp(training_file, "-") == 0)
        program_fail(program, "name the model file when the data comes from standard input");
    snprintf(path, size, "%s.model", slash ? slash + 1 : training_file);
}

static void cross_validate(struct program *program, const csvm_data *data, size_t folds,
                           struct progress *progress)
{
    csvm_scores *scores = NULL;
    csvm_status status =
        csvm_cross_validate(program->context, data, program->options, folds, NULL, &scores);
    progress_stop(progress);
    program_check(program, status);
    double accuracy = csvm_scores_get(scores, CSVM_ACCURACY);
    if (isnan(accuracy))
        printf("Cross Validation Mean squared error = %g\n"
               "Cross Validation Squared correlation coefficient = %g\n",
               csvm_scores_get(scores, CSVM_SQUARED_ERROR),
               csvm_scores_get(scores, CSVM_SQUARED_CORRELATION));
    else
        printf("Cross Validation Accuracy = %g%%\n", accuracy);
    print_circular_scores(stdout, "Cross Validation ", scores);
    csvm_scores_free(scores);
}

static void train(struct program *program, const csvm_data *data, const char *path,
                  struct progress *progress)
{
    program_check(program, csvm_model_check_path(program->context, path));
    csvm_model *model = NULL;
    csvm_status status = csvm_train(program->context, data, program->options, &model);
    progress_stop(progress);
    program_check(program, status);
    program_check(program, csvm_model_save(program->context, model, path));
    csvm_model_free(model);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct request request = read_request(&program, argv + (argc > 0));
    char default_path[PATH_MAX];
    const char *model_path = request.files[1] ? request.files[1] : default_path;
    if (!request.folds && !request.files[1])
        name_model(&program, request.files[0], default_path, sizeof default_path);
    if (!request.folds)
        program_plan_output(&program, model_path, request.files, 1);

    csvm_data *data = NULL;
    program_check(&program, csvm_data_read(program.context, request.files[0], &data));
    struct progress progress = {.program = &program};
    if (!request.quiet)
        progress_start(&progress, &program, request.folds ? "cross-validating" : "training");
    if (request.folds)
        cross_validate(&program, data, request.folds, &progress);
    else
        train(&program, data, model_path, &progress);
    csvm_data_free(data);
    return program_finish(&program);
}
