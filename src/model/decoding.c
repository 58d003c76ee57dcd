#include "model/decoding.h"

#include <math.h>
#include <string.h>

#include "model/arcs.h"
#include "model/probability.h"

/* Doubt is total once a row lacks two thirds of the inputs that training rows usually have. */
static const double DOUBT_PER_GAP = 1.5;
/* An arc of the whole ring stops this much of a sector short, so that its ends differ. */
static const double WHOLE_RING_SHORTFALL = 0.01;

bool check_predictions(csvm_context *context, const csvm_model *model, csvm_predictions wanted)
{
    if (wanted.angles && model->ring.size == 0)
        return fail(context, CSVM_BAD_OPTION, "the model has no ring, so it predicts no angles");
    if (wanted.class_scores && !model->labels)
        return fail(context, CSVM_BAD_OPTION, "the model has no classes to score");
    if (wanted.points && !type_has(model->decoder.type, CSVM_IS_CIRCULAR))
        return fail(context, CSVM_BAD_OPTION, "only a circular type has a plane");
    if (wanted.probabilities && !decoder_has_probabilities(&model->decoder))
        return fail(context, CSVM_BAD_OPTION, "the model has no probabilities");
    if (wanted.arcs && !model->decoder.arc_levels)
        return fail(
            context, CSVM_BAD_OPTION,
            "arcs need a circular type, or one against all with a ring, trained with {b 1}");
    return !wanted.arcs || (wanted.coverage > 0 && wanted.coverage < 1) ||
           fail(context, CSVM_BAD_OPTION, "an arc's coverage must be between 0 and 1");
}

bool decoding_open(csvm_context *context, struct pool *pool, struct decoding *decoding,
                   const csvm_model *model, csvm_predictions to)
{
    *decoding = (struct decoding){model, to};
    if (to.class_scores || to.probabilities || to.arcs)
        decoding->terms =
            pool_take(context, pool, decoder_scratch(&model->decoder, to.probabilities || to.arcs),
                      sizeof(double));
    if (to.arcs)
        decoding->probabilities =
            pool_take(context, pool, model->decoder.class_count, sizeof(double));
    return context_ok(context);
}

double gap_share(const csvm_model *model, const csvm_data *data, size_t row)
{
    const struct member *member = model->members;
    double missing = 0;
    double all = 0;
    for (size_t i = 0; data->rows && i < data->rows[row].count; i++) {
        struct entry entry = data->rows[row].entries[i];
        size_t feature = (size_t)entry.index - 1;
        double width = feature < member->width_count ? member->widths[feature] : 1;
        missing += isnan(entry.value) ? width : 0;
        all += width;
    }
    return all > 0 ? missing / all : 0;
}

/* Gaps become means, which look like an ordinary row. So as they go beyond what training saw, the
 * row's distribution gives way to that of all the training labels. */
static double doubt_of(const csvm_model *model, const csvm_data *data, size_t row)
{
    if (!model->class_shares)
        return 0;
    double beyond = (gap_share(model, data, row) - model->usual_gaps) / (1 - model->usual_gaps);
    return beyond > 0 ? fmin(DOUBT_PER_GAP * beyond, 1) : 0;
}

/* To a ten-thousandth of the period or finer, which is finer than any forecast. */
static double tidy_angle(const csvm_ring *ring, double place)
{
    double units = pow(10, 4 - floor(log10(ring->period)) + (ring->size > 100));
    double angle = round(ring_angle(ring, place) * units) / units + 0.0;
    return angle >= ring->least_angle && angle < ring->least_angle + ring->period
               ? angle
               : ring->least_angle;
}

void find_arc(const csvm_model *model, const csvm_data *data, size_t row, double label,
              const double *probabilities, double coverage, double *ends)
{
    const csvm_ring *ring = &model->ring;
    double doubt = doubt_of(model, data, row);
    double level = arc_level(&model->decoder, coverage);
    struct arc arc = arc_up_to(model, probabilities, ring_place(ring, label),
                               level < 1 ? level + doubt * (coverage - level) : 1);
    bool is_whole = (arc.last + 1) % ring->size == arc.first;
    ends[0] = ring->is_continuous ? tidy_angle(ring, arc.first - 0.5) : ring->labels[arc.first];
    ends[1] = ring->is_continuous
                  ? tidy_angle(ring, arc.last + 0.5 - WHOLE_RING_SHORTFALL * is_whole)
                  : ring->labels[arc.last];
}

/* The fractional place of a circular type's prediction. */
static double place_of(const csvm_model *model, const double *values)
{
    const struct output_kind *kind = outputs_of(model->decoder.type);
    return kind->place ? kind->place(&model->decoder, values)
                       : place_of_direction(model->ring.size, kind->point(&model->decoder, values));
}

/* With its probabilities and its arc, if they are wanted. */
static double label_of(const struct decoding *decoding, const csvm_data *data, size_t row,
                       const double *values, size_t at)
{
    const csvm_model *model = decoding->model;
    size_t classes = model->decoder.class_count;
    csvm_predictions to = decoding->to;
    double *probabilities =
        to.probabilities ? to.probabilities + at * classes : decoding->probabilities;
    double found = probabilities || !model->ring.is_continuous
                       ? decoder_predict(&model->decoder, values, decoding->terms, probabilities)
                       : 0;
    double label = model->ring.is_continuous ? tidy_angle(&model->ring, place_of(model, values))
                   : model->labels           ? model->labels[(size_t)found]
                                             : found;
    double doubt = probabilities ? doubt_of(model, data, row) : 0;
    for (size_t c = 0; probabilities && doubt > 0 && c < classes; c++)
        probabilities[c] += doubt * (model->class_shares[c] - probabilities[c]);
    if (to.arcs)
        find_arc(model, data, row, label, probabilities, to.coverage, to.arcs + 2 * at);
    return label;
}

void decode_row(const struct decoding *decoding, const csvm_data *data, size_t row,
                const double *values, size_t at)
{
    const csvm_model *model = decoding->model;
    const struct model_decoder *decoder = &model->decoder;
    const struct output_kind *kind = outputs_of(decoder->type);
    csvm_predictions to = decoding->to;
    if (to.values)
        memcpy(to.values + at * decoder_outputs(decoder), values,
               decoder_outputs(decoder) * sizeof *values);
    if (to.class_scores) {
        kind->class_scores(decoder, values, decoding->terms);
        memcpy(to.class_scores + at * decoder->class_count, decoding->terms,
               decoder->class_count * sizeof(double));
    }
    bool needs_label = to.labels || to.angles || to.probabilities || to.arcs;
    double label = needs_label ? label_of(decoding, data, row, values, at) : NAN;
    if (to.labels)
        to.labels[at] = label;
    if (to.points)
        memcpy(to.points + 2 * at, (struct plane_point[]){kind->point(decoder, values)},
               sizeof(struct plane_point));
    if (to.angles)
        to.angles[at] =
            model->ring.is_continuous
                ? label
                : ring_angle(&model->ring, kind->point ? place_of(model, values)
                                                       : ring_place(&model->ring, label));
}
