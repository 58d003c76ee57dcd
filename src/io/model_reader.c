#include <math.h>
#include <string.h>

#include "io/column_syntax.h"
#include "io/member_reader.h"
#include "io/model_file.h"
#include "io/model_header.h"
#include "model/arcs.h"
#include "model/moments.h"
#include "model/probability.h"
#include "model/softmax.h"

/* A circular type's ring is its labels. Another type may list one, on which its labels lie. */
static bool take_ring(csvm_context *context, const struct header *header, csvm_model *model)
{
    enum header_key key = type_has(model->decoder.type, CSVM_IS_CIRCULAR) ? KEY_LABEL : KEY_RING;
    csvm_ring *ring = &model->ring;
    size_t size = header->fields[key].count;
    if (!header_has(header, key))
        return !header_has(header, KEY_PERIOD) ||
               header_refuse(context, header, KEY_PERIOD, "a period with no ring");
    if (size < CSVM_SMALLEST_RING || size > CSVM_LARGEST_RING)
        return header_refuse(context, header, key, "a ring has from 3 to 1440 classes");
    ring->size = (int)size;
    header_copy(context, header, key, size, ring->labels);
    if (header_has(header, KEY_PERIOD) &&
        header_copy(context, header, KEY_PERIOD, 1, &ring->period) && ring->period <= 0)
        return header_refuse(context, header, KEY_PERIOD, "the period is not above 0");
    if (header_has(header, KEY_RING_OFFSET) || header_has(header, KEY_LEAST_ANGLE)) {
        header_copy(context, header, KEY_RING_OFFSET, 1, &ring->offset);
        header_copy(context, header, KEY_LEAST_ANGLE, 1, &ring->least_angle);
    }
    ring->is_continuous =
        header_has(header, KEY_PREDICTS_ANGLES) && ring->period > 0 && key == KEY_LABEL;
    if (ring_first_repeat(ring) >= 0)
        return header_refuse(context, header, key,
                             "the ring's labels repeat, or do not fit its period");
    for (size_t c = 0; c < model->decoder.class_count; c++)
        if (ring_place(ring, model->labels[c]) < 0)
            return header_refuse(context, header, KEY_LABEL, "a label is not on the ring");
    return context_ok(context);
}

static bool take_labels(csvm_context *context, const struct header *header, csvm_model *model)
{
    size_t classes = model->decoder.class_count;
    if (!model->labels)
        return classes == 2 ||
               header_refuse(context, header, KEY_NR_CLASS, "nr_class must be 2 for this type");
    return header_copy(context, header, KEY_LABEL, classes, model->labels) &&
           take_ring(context, header, model) &&
           (model->ring.size > 0 ||
            header_integers(context, header, KEY_LABEL, classes, INT_MIN, INT_MAX));
}

/* Leaves `*list` NULL if the key is absent. */
static bool take_optional(csvm_context *context, const struct header *header, enum header_key key,
                          size_t count, csvm_model *model, double **list)
{
    return !header_has(header, key) ||
           ((*list = pool_take(context, &model->storage, count, sizeof **list)) &&
            header_copy(context, header, key, count, *list));
}

static bool take_transform(csvm_context *context, const struct header *header, csvm_model *model)
{
    if (!header_has(header, KEY_SCALE_INDEX) && !header_has(header, KEY_SCALE_CENTRE) &&
        !header_has(header, KEY_SCALE_SPREAD))
        return true;
    size_t count = header->fields[KEY_SCALE_INDEX].count;
    const double *indices = header_integers(context, header, KEY_SCALE_INDEX, count, 0, INT_MAX);
    struct transform *transform = transform_new(context, &model->storage, count);
    if (!indices || !transform ||
        !header_copy(context, header, KEY_SCALE_CENTRE, count, transform->centres) ||
        !header_copy(context, header, KEY_SCALE_SPREAD, count, transform->spreads))
        return false;
    for (size_t i = 0; i < count; i++) {
        transform->indices[i] = (int)indices[i];
        if (i > 0 && indices[i] <= indices[i - 1])
            return header_refuse(context, header, KEY_SCALE_INDEX, "the indices do not rise");
        if (transform->spreads[i] <= 0)
            return header_refuse(context, header, KEY_SCALE_SPREAD, "a spread is not above 0");
    }
    transform_settle(transform);
    model->transform = transform;
    return true;
}

static bool take_density(csvm_context *context, const struct header *header, csvm_model *model)
{
    struct model_decoder *decoder = &model->decoder;
    decoder->takes_median = header_has(header, KEY_TAKES_MEDIAN);
    return take_optional(context, header, KEY_DENSITY, DENSITY_PARAMETERS, model,
                         &decoder->density) &&
           (decoder->density || !decoder->takes_median ||
            header_refuse(context, header, KEY_TAKES_MEDIAN, "a median needs a density"));
}

static bool take_calibration(csvm_context *context, const struct header *header, csvm_model *model)
{
    struct model_decoder *decoder = &model->decoder;
    size_t outputs = decoder_outputs(decoder);
    if (!type_has(decoder->type, CSVM_IS_ADDED))
        return take_optional(context, header, KEY_PROB_A, outputs, model, &decoder->sigmoid_a) &&
               take_optional(context, header, KEY_PROB_B, outputs, model, &decoder->sigmoid_b) &&
               take_optional(context, header, KEY_DENSITY_MARKS, DENSITY_MARKS, model,
                             &decoder->density_marks);
    bool ok = decoder->basis ? take_density(context, header, model)
                             : take_optional(context, header, KEY_SOFTMAX, SOFTMAX_PARAMETERS,
                                             model, &decoder->softmax);
    if (header_has(header, KEY_ARC_LEVELS) &&
        !(decoder_is_calibrated(decoder) && model->ring.size > 0))
        return header_refuse(context, header, KEY_ARC_LEVELS, "arcs need a ring and probabilities");
    return ok &&
           take_optional(context, header, KEY_ARC_LEVELS, ARC_LEVELS, model,
                         &decoder->arc_levels) &&
           take_optional(context, header, KEY_CLASS_SHARES, decoder->class_count, model,
                         &model->class_shares) &&
           (!model->class_shares ||
            header_copy(context, header, KEY_USUAL_GAPS, 1, &model->usual_gaps));
}

/* A table's transform has a slot for each of its features. */
static bool take_columns(csvm_context *context, const struct header *header, csvm_model *model)
{
    const struct columns *columns = &header->columns;
    if (!header_has(header, KEY_LABEL_COLUMN))
        return !is_table(columns) || header_refuse(context, header, KEY_COLUMN, "no label_column");
    if (columns_fault(columns))
        return header_refuse(context, header, KEY_LABEL_COLUMN, columns_fault(columns));
    if (!(model->columns = columns_copy(context, &model->storage, columns)) || !is_table(columns))
        return context_ok(context);
    size_t width = columns_width(columns);
    return header_integers(context, header, KEY_SCALE_INDEX, width, 1, (double)width) &&
           header_copy(context, header, KEY_GAP_VALUE, width, model->transform->means);
}

static bool fill_model(csvm_context *context, const struct header *header, struct source *source,
                       csvm_model *model)
{
    model->importance_count = header->fields[KEY_IMPORTANCES].count;
    if (!take_labels(context, header, model) || !take_calibration(context, header, model) ||
        !take_transform(context, header, model) || !take_columns(context, header, model) ||
        !take_optional(context, header, KEY_IMPORTANCES, model->importance_count, model,
                       &model->importances))
        return false;
    size_t horizons = columns_horizons(model->columns);
    return (!model->decoder.basis || horizons == 0 || model_fit_turns(context, model, horizons)) &&
           read_members(context, header, source, model);
}

static csvm_model *read_horizon(csvm_context *context, struct source *source)
{
    struct header header;
    const double *type = NULL;
    const double *classes = NULL;
    csvm_model *model = NULL;
    if (header_read(context, source, &header) &&
        (type = header_values(context, &header, KEY_SVM_TYPE, 1)) &&
        (classes = header_integers(context, &header, KEY_NR_CLASS, 1, 1, MOST_CLASSES)) &&
        (model = model_new(context, (csvm_type)*type, (size_t)*classes)) &&
        !fill_model(context, &header, source, model)) {
        model_free(model);
        model = NULL;
    }
    header_free(&header);
    return model;
}

/* Callers size their buffers, and read their rows, by the first horizon. */
static bool is_like_first(const csvm_model *first, const csvm_model *later)
{
    return later->decoder.type == first->decoder.type && later->ring.size == first->ring.size &&
           !later->fits_turns == !first->fits_turns &&
           decoder_is_calibrated(&later->decoder) == decoder_is_calibrated(&first->decoder) &&
           is_table(later->columns) &&
           columns_width(later->columns) == columns_width(first->columns);
}

static void read_later_horizon(csvm_context *context, struct source *source, csvm_model *model,
                               size_t horizon)
{
    size_t line = source->lines_taken + 1;
    struct header header = {0};
    if (!model->fits_turns)
        model_add_horizon(context, model, read_horizon(context, source));
    else if (header_read(context, source, &header))
        take_calibration(context, &header, model->horizons[horizon]);
    header_free(&header);
    if (context_ok(context) && !is_like_first(model, model->horizons[horizon]))
        fail_at_line(context, source->name, line, "this horizon does not go with the first");
}

csvm_model *model_read(csvm_context *context, struct source *source)
{
    csvm_model *model = read_horizon(context, source);
    if (model)
        model_share_members(context, model);
    for (size_t h = 1; context_ok(context) && model && h < columns_horizons(model->columns); h++)
        read_later_horizon(context, source, model, h);
    if (context_ok(context))
        return model;
    model_free(model);
    return NULL;
}

csvm_model *model_load(csvm_context *context, const char *path)
{
    struct source source;
    csvm_model *model =
        source_open(context, &source, path, "model") ? model_read(context, &source) : NULL;
    source_close(&source);
    return model;
}
