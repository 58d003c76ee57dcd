#include "select/arc_fit.h"

#include <math.h>

#include "model/arcs.h"
#include "model/decoding.h"
#include "select/sample.h"

static const double LEVEL_UNITS = 1e6; /* levels are rounded up to these, to keep the file short */

/* The usual share of gaps is the 99th percentile of the training rows', but at most a half. */
static const double USUAL_ROWS = 0.99, MOST_USUAL_GAPS = 0.5;

static void score_rows(const csvm_model *model, const struct labelled_rows *rows, double *scratch,
                       double *scores)
{
    const struct model_decoder *decoder = &model->decoder;
    double *probabilities = scratch + decoder_scratch(decoder, true);
    for (size_t i = 0; i < rows->count; i++) {
        size_t predicted = (size_t)decoder_predict(
            decoder, rows->values + i * decoder_outputs(decoder), scratch, probabilities);
        scores[i] = arc_mass_before(model, probabilities,
                                    ring_place(&model->ring, model->labels[predicted]),
                                    ring_place(&model->ring, rows->truth[i]));
    }
}

/* The level for coverage q is the ceil(q (n + 1))-th smallest of the n scores, or else 1. */
static void set_levels(const struct ranked *ranked, size_t count, double *levels)
{
    for (size_t step = 1; step <= ARC_LEVELS; step++) {
        size_t rank = pieces_of(step * (count + 1), ARC_STEPS);
        double score = rank <= count ? value_at_rank(ranked, count, (double)rank - 1) : 1;
        levels[step - 1] = fmin(ceil(score * LEVEL_UNITS) / LEVEL_UNITS, 1);
    }
}

/* Each class starts with an equal part of one row, so that none is impossible. */
static void set_class_shares(const struct training *training, const struct labelled_rows *rows,
                             csvm_model *model)
{
    size_t classes = model->decoder.class_count;
    double by_place[CSVM_LARGEST_RING] = {0};
    double total = 0;
    for (size_t i = 0; i < rows->count; i++)
        by_place[ring_place(&model->ring, rows->truth[i])] += rows->weights[i];
    for (size_t c = 0; c < classes; c++) {
        int place = ring_place(&model->ring, model->labels[c]);
        total += model->class_shares[c] =
            by_place[place] + (training->class_weights[place] > 0) / (double)classes;
    }
    for (size_t c = 0; c < classes; c++)
        model->class_shares[c] /= total;
}

static void fit_gaps(const struct learner *learner, const struct labelled_rows *rows,
                     struct pool *pool, double *shares, csvm_model *model)
{
    for (size_t i = 0; i < rows->count; i++)
        shares[i] = gap_share(model, learner->training->data, rows->rows[i]);
    const struct ranked *ranked =
        rank_values(learner->context, pool, shares, rows->weights, rows->count);
    model->class_shares =
        pool_take(learner->context, &model->storage, model->decoder.class_count, sizeof(double));
    if (!ranked || !model->class_shares)
        return;
    model->usual_gaps =
        fmin(value_at_rank(ranked, rows->count, USUAL_ROWS * (double)(rows->count - 1)),
             MOST_USUAL_GAPS);
    set_class_shares(learner->training, rows, model);
}

bool fit_arcs(const struct learner *learner, const struct labelled_rows *rows, csvm_model *model)
{
    csvm_context *context = learner->context;
    struct model_decoder *decoder = &model->decoder;
    struct pool pool = {0};
    double *scores = pool_take(context, &pool, rows->count, sizeof *scores);
    double *scratch = pool_take(
        context, &pool, decoder_scratch(decoder, true) + decoder->class_count, sizeof *scratch);
    decoder->arc_levels = pool_take(context, &model->storage, ARC_LEVELS, sizeof(double));
    if (context_ok(context))
        score_rows(model, rows, scratch, scores);
    const struct ranked *ranked =
        context_ok(context) ? rank_values(context, &pool, scores, rows->weights, rows->count)
                            : NULL;
    if (ranked)
        set_levels(ranked, rows->count, decoder->arc_levels);
    if (ranked && rows->count > 0 && is_table(learner->training->data->columns))
        fit_gaps(learner, rows, &pool, scores, model);
    pool_free(&pool);
    return context_ok(context);
}
