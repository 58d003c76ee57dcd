#include "cli/outlook.h"

#include <math.h>
#include <stdlib.h>

bool is_regression(const csvm_model *model)
{
    return csvm_type_has(csvm_model_type(model), CSVM_IS_REGRESSION);
}

bool has_plane(const csvm_model *model)
{
    return csvm_type_has(csvm_model_type(model), CSVM_IS_CIRCULAR);
}

static bool is_added(const csvm_model *model)
{
    return csvm_type_has(csvm_model_type(model), CSVM_IS_ADDED);
}

bool has_arcs(const csvm_model *model)
{
    return csvm_model_is_calibrated(model) && csvm_model_ring(model) && is_added(model);
}

bool reads_tables(const csvm_model *model)
{
    return csvm_model_column(model, 0) != NULL;
}

/* NULL for none. */
static double *reserve(struct program *program, size_t rows, size_t per_row)
{
    return per_row > 0 ? program_allocate(program, rows * per_row, sizeof(double)) : NULL;
}

void outlook_open(struct outlook *outlook, struct program *program, const csvm_model *model,
                  size_t horizon, const struct wanted *wanted, size_t most_rows)
{
    const char *ahead = csvm_model_ahead(model, horizon);
    model = csvm_model_at_horizon(model, horizon);
    *outlook =
        (struct outlook){model, wanted, horizon, ahead, .truth = reserve(program, most_rows, 1)};
    /* For the CRPS; but asking for LIBSVM's probabilities would change its labels. */
    bool has_probabilities =
        wanted->probabilities || wanted->arcs > 0 || (wanted->scores && has_arcs(model));
    outlook->predicted = (csvm_predictions){
        .labels = reserve(program, most_rows, 1),
        .values = reserve(program, most_rows, wanted->values ? csvm_model_outputs(model) : 0),
        .angles = reserve(program, most_rows, wanted->angles),
        .points = reserve(program, most_rows, wanted->points && has_plane(model) ? 2 : 0),
        .probabilities =
            reserve(program, most_rows, has_probabilities ? csvm_model_classes(model) : 0)};
    program_check(program, csvm_scores_new(program->context, model, &outlook->scores));
    for (size_t arc = 0; arc < wanted->arcs; arc++) {
        outlook->arcs[arc] = reserve(program, most_rows, 2);
        program_check(program, csvm_scores_new(program->context, model, &outlook->arc_scores[arc]));
    }
    if (ahead)
        program_check(program, csvm_baselines_new(program->context, model, &outlook->baselines));
}

const double *outlook_answers(const struct outlook *outlook)
{
    return outlook->predicted.angles && csvm_ring_period(csvm_model_ring(outlook->model)) > 0
               ? outlook->predicted.angles
               : outlook->predicted.labels;
}

/* A forecast is scored on the rows that "no change" can be scored on too. */
static void find_truth(struct outlook *outlook, const csvm_data *batch, size_t horizons)
{
    const double *labels = csvm_data_labels(batch);
    const double *present = outlook->ahead ? csvm_data_present(batch) : NULL;
    for (size_t row = 0; row < csvm_data_rows(batch); row++) {
        double truth = labels[row * horizons + outlook->horizon];
        bool is_uncompared = present && !isfinite(present[row]) && !isnan(truth);
        outlook->uncompared += is_uncompared;
        outlook->truth[row] = is_uncompared ? NAN : truth;
    }
}

static void score_row(struct outlook *outlook, size_t row)
{
    const csvm_predictions *all = &outlook->predicted;
    csvm_predictions one = {.labels = all->labels + row,
                            .angles = all->angles ? all->angles + row : NULL};
    for (size_t arc = 0; arc < outlook->wanted->arcs; arc++) {
        one.arcs = outlook->arcs[arc] + 2 * row;
        csvm_scores_add_predictions(outlook->arc_scores[arc], 1, outlook->truth + row, NULL, &one);
    }
    one.arcs = NULL;
    one.probabilities =
        all->probabilities ? all->probabilities + row * csvm_model_classes(outlook->model) : NULL;
    csvm_scores_add_predictions(outlook->scores, 1, outlook->truth + row, NULL, &one);
}

void outlook_add(struct outlook *outlook, struct program *program, const csvm_data *batch,
                 size_t horizons)
{
    const struct wanted *wanted = outlook->wanted;
    for (size_t arc = 0; arc < wanted->arcs; arc++)
        program_check(program,
                      csvm_arcs(program->context, outlook->model, batch, outlook->predicted.labels,
                                outlook->predicted.probabilities, wanted->coverages[arc],
                                outlook->arcs[arc]));
    if (!wanted->scores)
        return;
    find_truth(outlook, batch, horizons);
    bool skips_gaps = reads_tables(outlook->model);
    for (size_t row = 0; row < csvm_data_rows(batch); row++)
        if (!skips_gaps || !isnan(outlook->truth[row]))
            score_row(outlook, row);
    if (outlook->baselines)
        csvm_baselines_add(outlook->baselines, csvm_data_rows(batch), outlook->truth,
                           csvm_data_present(batch));
}

static void print_scores(const struct outlook *outlook, FILE *stream)
{
    const csvm_scores *scores = outlook->scores;
    double scored = csvm_scores_get(scores, CSVM_ROWS_SCORED);
    if (is_regression(outlook->model))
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
    if (!isnan(csvm_scores_get(scores, CSVM_CIRCULAR_CRPS)))
        fprintf(stream, "Circular CRPS = %g\n", csvm_scores_get(scores, CSVM_CIRCULAR_CRPS));
    for (size_t arc = 0; scored > 0 && arc < outlook->wanted->written_arcs; arc++)
        fprintf(stream, "Arc coverage = %g%% (mean width %g, for the %g%% arc)\n",
                csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_COVERAGE),
                csvm_scores_get(outlook->arc_scores[arc], CSVM_ARC_WIDTH),
                100 * outlook->wanted->coverages[arc]);
}

void outlook_summarise(const struct outlook *outlook, FILE *stream)
{
    double off_ring = csvm_scores_get(outlook->scores, CSVM_ROWS_OFF_RING);
    if (off_ring > 0)
        fprintf(stderr, "WARNING: %.0f row(s) have labels off the ring, and are not scored\n",
                off_ring);
    if (csvm_scores_get(outlook->scores, CSVM_ROWS_SCORED) == 0 && reads_tables(outlook->model))
        return;
    if (outlook->ahead)
        fprintf(stream, "ahead %s\n", outlook->ahead);
    if (outlook->uncompared > 0)
        fprintf(stream, "%zu forecast(s) from rows with no present label are not scored\n",
                outlook->uncompared);
    print_scores(outlook, stream);
    if (outlook->baselines)
        fprintf(stream, "No change = %g\nBest constant = %g\n",
                csvm_baselines_no_change(outlook->baselines),
                csvm_baselines_best_constant(outlook->baselines));
}

void outlook_close(struct outlook *outlook)
{
    free(outlook->truth);
    free(outlook->predicted.labels);
    free(outlook->predicted.values);
    free(outlook->predicted.angles);
    free(outlook->predicted.points);
    free(outlook->predicted.probabilities);
    for (size_t arc = 0; arc < MOST_ARCS; arc++) {
        free(outlook->arcs[arc]);
        csvm_scores_free(outlook->arc_scores[arc]);
    }
    csvm_scores_free(outlook->scores);
    csvm_baselines_free(outlook->baselines);
}
