#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/training_options.h"
#include "search/plot.h"
#include "search/ranks.h"
#include "search/watch.h"

static const char USAGE[] =
    "Usage: svm-grid [options] data_file\n"
    "Finds the C and gamma with the best cross-validated score.\n"
    "-log2c BEGIN,END,STEP|null : the exponents of 2 for C (default -5,15,2)\n"
    "-log2g BEGIN,END,STEP|null : likewise for gamma (default 3,-15,-2)\n"
    "-log2p BEGIN,END,STEP|null : likewise for the epsilon of types 3 and 9 (default null)\n"
    "-v N : the number of folds (default 5)\n"
    "--metric NAME : accuracy, circular-mae, large-errors, angular-error, crps or mse\n"
    "        (default: angular-error with a period, circular-mae with a ring, else accuracy or "
    "mse)\n"
    "-out FILE|null : where each point is recorded (default: the data's base name plus .out)\n"
    "-resume [FILE] : skip the points that are in this file (default: as for -out)\n"
    "--model FILE : train the best point on all rows, and save it\n"
    "--held-out FILE : write each row's held-out prediction at the best point\n"
    "--plot FILE.svg : draw a heat map\n"
    "-svmtrain, -gnuplot, -png : grid.py's; accepted with their values, and unused\n"
    "-q : no progress line\n"
    "-s TYPE[,TYPE...] : what to learn; several share the folds and the score (default "
    "0)\n" TYPES_USAGE TRAINING_USAGE("1024");

enum { USUAL_FOLDS = 5, USUAL_CACHE_SIZE = 1024 };

static const csvm_option AXIS_OPTIONS[CSVM_AXES] = {CSVM_TYPE, CSVM_COST, CSVM_GAMMA, CSVM_EPSILON};

struct request {
    struct training_request training;
    bool has_out, has_metric, resumes;
    const char *out, *resume, *model, *plot;
    const char *folds;        /* the value of --folds, or NULL */
    csvm_folds resumed_folds; /* the usual ones, unless a record demands others */
    char default_out[PATH_MAX];
};

static bool take_axis(struct arguments *arguments, struct search *search)
{
    if (arguments_is(arguments, "-log2c"))
        axis_take_range(arguments, &search->axes[CSVM_AXIS_COST]);
    else if (arguments_is(arguments, "-log2g"))
        axis_take_range(arguments, &search->axes[CSVM_AXIS_GAMMA]);
    else if (arguments_is(arguments, "-log2p"))
        axis_take_range(arguments, &search->axes[CSVM_AXIS_EPSILON]);
    else if (arguments_is(arguments, "-s"))
        axis_take_types(arguments, &search->axes[CSVM_AXIS_TYPE]);
    else if (arguments_is(arguments, "-c") || arguments_is(arguments, "-g"))
        arguments_refuse(arguments, "use -log2c and -log2g; a range such as 3,3,1 is one value");
    else
        return false;
    return true;
}

static bool take_file(struct arguments *arguments, struct request *request)
{
    if (arguments_is(arguments, "-out")) {
        request->has_out = true;
        request->out = strcmp(arguments_text(arguments), "null") == 0 ? NULL : arguments->value;
    } else if (arguments_is(arguments, "-resume")) {
        const char *const *next = arguments->words;
        request->resumes = true;
        request->resume =
            next[0] && next[1] && next[0][0] != '-' ? arguments_text(arguments) : NULL;
    } else if (arguments_is(arguments, "--model")) {
        request->model = arguments_text(arguments);
    } else if (arguments_is(arguments, "--plot")) {
        request->plot = arguments_text(arguments);
    } else if (arguments_is(arguments, "-svmtrain") || arguments_is(arguments, "-gnuplot") ||
               arguments_is(arguments, "-png")) {
        arguments_text(arguments);
    } else {
        return false;
    }
    return true;
}

static csvm_score take_metric(struct arguments *arguments)
{
    const char *wanted = arguments_text(arguments);
    char cause[LINE_SIZE] = "not one of:";
    for (int score = 0; score <= CSVM_LARGEST_SCORE; score++) {
        const char *name = csvm_score_name((csvm_score)score);
        if (name && strcmp(name, wanted) == 0)
            return (csvm_score)score;
        if (name)
            snprintf(cause + strlen(cause), sizeof cause - strlen(cause), " %s", name);
    }
    arguments_refuse(arguments, cause);
}

static void set_usual_axes(struct search *search)
{
    double range[3];
    search->axes[CSVM_AXIS_TYPE].count = 1;
    for (int axis = 0; axis < CSVM_AXES; axis++)
        if (csvm_grid_usual_exponents(axis, range))
            axis_set_range(&search->axes[axis], range[0], range[1], range[2]);
}

static void check_axes(struct program *program, const struct search *search)
{
    const struct axis *types = &search->axes[CSVM_AXIS_TYPE];
    bool uses_epsilon = false;
    for (size_t i = 0; i < types->count; i++)
        uses_epsilon |= csvm_type_has((int)types->values[i], CSVM_USES_EPSILON) != 0;
    if (search_shows(search, CSVM_AXIS_EPSILON) && !uses_epsilon)
        program_fail(program, "-log2p needs a type that has an epsilon, such as -s 3 or 9");
    if (!search_shows(search, CSVM_AXIS_COST) && !search_shows(search, CSVM_AXIS_GAMMA) &&
        !search_shows(search, CSVM_AXIS_EPSILON))
        program_fail(program, "-log2c and -log2g should not be null simultaneously");
}

static void read_request(struct program *program, const char *const *words, struct request *request,
                         struct search *search)
{
    struct arguments arguments = {program, USAGE, words, NULL, NULL};
    request->training.folds = USUAL_FOLDS;
    set_usual_axes(search);
    csvm_options_set(program->context, program->options, CSVM_CACHE_SIZE, USUAL_CACHE_SIZE);
    while (arguments_next(&arguments)) {
        if (arguments_is(&arguments, "--metric")) {
            search->metric = take_metric(&arguments);
            request->has_metric = true;
        } else if (!take_file(&arguments, request) && !take_axis(&arguments, search)) {
            bool names_folds = arguments_is(&arguments, "--folds");
            take_training_option(&arguments, &request->training);
            request->folds = names_folds ? arguments.value : request->folds;
        }
    }
    request->training.inputs[DATA_FILE] = arguments_files(&arguments, 1, 1)[0];
    settle_training_request(program, &request->training);
    check_axes(program, search);
}

static double parameter_of(size_t axis, double value)
{
    return axis == CSVM_AXIS_TYPE ? value : pow(2, value);
}

static void use_folds(struct program *program, const struct request *request, csvm_folds folds)
{
    if (request->resumed_folds != CSVM_USUAL_FOLDS)
        program_check(program,
                      csvm_options_set(program->context, program->options, CSVM_FOLDS, folds));
}

static csvm_grid *make_grid(struct program *program, const struct request *request,
                            const csvm_data *data, struct search *search)
{
    double values[CSVM_AXES][MOST_AXIS_VALUES];
    csvm_axis_values axes[CSVM_AXES];
    for (size_t axis = 0; axis < CSVM_AXES; axis++) {
        axes[axis] = (csvm_axis_values){values[axis], search->axes[axis].count};
        for (size_t i = 0; i < axes[axis].count; i++)
            values[axis][i] = parameter_of(axis, search->axes[axis].values[i]);
    }
    csvm_grid *grid = NULL;
    use_folds(program, request, request->resumed_folds);
    program_check(program, csvm_grid_new(program->context, data, program->options,
                                         request->training.folds, axes, &grid));
    if (request->has_metric &&
        csvm_grid_set_metric(program->context, grid, search->metric) != CSVM_OK)
        program_fail(program, "--metric %s: %s", csvm_score_name(search->metric),
                     csvm_context_message(program->context));
    search->metric = csvm_grid_metric(grid);
    return grid;
}

static void plan_outputs(struct program *program, struct request *request)
{
    if (!request->has_out || (request->resumes && !request->resume))
        name_after_data(program, &request->training, ".out", request->default_out);
    request->out = request->has_out ? request->out : request->default_out;
    request->resume = request->resumes && !request->resume ? request->default_out : request->resume;

    const char *outputs[] = {request->out, request->model, request->plot,
                             request->training.held_out};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        plan_training_output(program, &request->training, outputs[i], outputs[i] == request->model);
        if (i > 0 && outputs[i])
            program_plan_output(program, outputs[i], &request->resume, 1);
        for (size_t j = 0; j < i; j++)
            program_keep_apart(program, outputs[i], outputs[j]);
    }
}

static void warn_if_on_edge(const struct search *search)
{
    for (size_t axis = CSVM_AXIS_COST; axis < CSVM_AXES; axis++) {
        const struct axis *values = &search->axes[axis];
        size_t at = axis_find(values, search->best.values[axis]);
        if (values->count > 1 && (at == 0 || at == values->count - 1))
            fprintf(stderr,
                    "WARNING: the best point is on the grid's edge, at %s=%g; a wider -%s may do "
                    "better\n",
                    axis_key(axis), search->best.values[axis], axis_key(axis));
    }
}

static void use_best(struct program *program, const struct request *request,
                     const struct search *search, const csvm_data *data)
{
    for (size_t axis = 0; axis < CSVM_AXES; axis++)
        if (search->axes[axis].count > 0)
            program_check(program,
                          csvm_options_set(program->context, program->options, AXIS_OPTIONS[axis],
                                           parameter_of(axis, search->best.values[axis])));
    if (request->plot)
        plot_search(program, search, request->training.inputs[DATA_FILE], request->plot);
    use_folds(program, request, CSVM_USUAL_FOLDS);
    if (search->metric == CSVM_CIRCULAR_CRPS) /* as the winner was scored */
        csvm_options_set(program->context, program->options, CSVM_PROBABILITY, 1);
    if (request->model)
        train_and_save(program, data, request->model);
    use_folds(program, request, request->resumed_folds);
    if (request->training.held_out)
        csvm_summary_free(validate_and_save(program, &request->training, data));
}

/* Rates on different folds cannot be compared. A record that names none was made with LIBSVM's. */
static void open_resumed(struct program *program, struct request *request,
                         struct record_lines *lines)
{
    if (!lines_open(lines, program, request->resume))
        program_fail(program, "can't open the file to resume, %s: %s", request->resume,
                     strerror(errno));
    if (record_lacks_folds(lines) && !request->folds)
        request->resumed_folds = CSVM_SHUFFLED_FOLDS;
}

static const char *name_of_folds(const struct request *request)
{
    if (request->resumed_folds != CSVM_USUAL_FOLDS)
        return NULL;
    return request->folds ? request->folds : "usual";
}

static void lead(struct program *program, struct request *request, struct search *search,
                 const csvm_data *data)
{
    struct progress progress = {.program = program};
    struct record_lines resumed;
    plan_outputs(program, request);
    if (request->resume)
        open_resumed(program, request, &resumed);
    search_lay_out(program, search);
    if (!request->training.quiet)
        progress_start(&progress, program, "searching");
    csvm_context_set_log(program->context, request->training.quiet ? NULL : print_text, stderr);
    csvm_grid *grid = make_grid(program, request, data, search);
    csvm_context_set_log(program->context, NULL, NULL);
    if (csvm_score_is_error(search->metric))
        fprintf(program->report, "The rate is %s: lower is better.\n",
                csvm_score_name(search->metric));

    struct record record = {program, search, request->out, csvm_grid_fingerprint(grid),
                            name_of_folds(request)};
    if (request->resume)
        record_resume(&record, &resumed, program->report);
    record_open(&record, request->resumes);
    watch_search(&record, grid, &progress);
    progress_stop(&progress);
    record_close(&record);
    if (isnan(search->best.rate))
        program_fail(program, "every point failed, or did not converge");
    warn_if_on_edge(search);
    search_conclude(search, program->report);
    fflush(program->report);

    if (csvm_grid_ring(grid))
        csvm_options_copy_ring(program->options, csvm_grid_ring(grid));
    csvm_grid_free(grid);
    use_best(program, request, search, data);
    csvm_context_set_warnings(program->context, NULL, NULL);
}

int main(int argc, char **argv)
{
    struct program program;
    program_start(&program);
    struct request request = {0};
    bool leads = ranks_start(&program, &request.resumed_folds);
    struct search search = {0};
    read_request(&program, words_of(argc, argv), &request, &search);
    /* Standard output holds grid.py's lines alone, so our own remarks go with the warnings. */
    if (leads && !request.training.quiet)
        csvm_context_set_log(program.context, print_text, stderr);
    if (!leads)
        csvm_context_set_warnings(program.context, NULL, NULL);
    csvm_data *data = read_training_data(&program, &request.training);
    if (leads) {
        lead(&program, &request, &search, data);
    } else {
        csvm_grid *grid = make_grid(&program, &request, data, &search);
        ranks_follow(&program, grid);
        csvm_grid_free(grid);
    }
    search_free(&search);
    csvm_data_free(data);
    return program_finish(&program);
}
