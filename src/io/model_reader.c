#include <math.h>
#include <string.h>

#include "io/column_syntax.h"
#include "io/model_file.h"
#include "io/model_header.h"
#include "io/reader.h"
#include "kernel/formula.h"
#include "kernel/precomputed.h"
#include "model/arcs.h"
#include "model/probability.h"
#include "model/softmax.h"

static bool has(const struct header *header, enum header_key key)
{
    return header->fields[key].line != 0;
}

static bool refuse(csvm_context *context, const struct header *header, enum header_key key,
                   const char *cause)
{
    return fail_at_line(context, header->file, header->fields[key].line, "%s", cause);
}

static bool copy_values(csvm_context *context, const struct header *header, enum header_key key,
                        size_t count, double *to)
{
    const double *values = header_values(context, header, key, count);
    if (values)
        memcpy(to, values, count * sizeof *values);
    return values != NULL;
}

static bool take_kernel(csvm_context *context, const struct header *header,
                        struct kernel_formula *formula)
{
    const double *kind = header_values(context, header, KEY_KERNEL_TYPE, 1);
    if (!kind)
        return false;
    formula->kind = (csvm_kernel)*kind;
    if (traits_of_kernel(formula)->has_degree) {
        const double *degree = header_integers(context, header, KEY_DEGREE, 1, 0, INT_MAX);
        formula->degree = degree ? (int)*degree : 0;
    }
    if (traits_of_kernel(formula)->has_gamma &&
        copy_values(context, header, KEY_GAMMA, 1, &formula->gamma) && formula->gamma < 0)
        return refuse(context, header, KEY_GAMMA, "gamma < 0");
    if (traits_of_kernel(formula)->has_coef0)
        copy_values(context, header, KEY_COEF0, 1, &formula->coef0);
    return context_ok(context);
}

/* A circular type's ring is its labels. Another type may list one, on which its labels lie. */
static bool take_ring(csvm_context *context, const struct header *header, csvm_model *model)
{
    enum header_key key = type_has(model->decoder.type, CSVM_IS_CIRCULAR) ? KEY_LABEL : KEY_RING;
    csvm_ring *ring = &model->ring;
    size_t size = header->fields[key].count;
    if (!has(header, key))
        return !has(header, KEY_PERIOD) ||
               refuse(context, header, KEY_PERIOD, "a period with no ring");
    if (size < CSVM_SMALLEST_RING || size > CSVM_LARGEST_RING)
        return refuse(context, header, key, "a ring has from 3 to 1440 classes");
    ring->size = (int)size;
    copy_values(context, header, key, size, ring->labels);
    if (has(header, KEY_PERIOD) && copy_values(context, header, KEY_PERIOD, 1, &ring->period) &&
        ring->period <= 0)
        return refuse(context, header, KEY_PERIOD, "the period is not above 0");
    if (has(header, KEY_RING_OFFSET) || has(header, KEY_LEAST_ANGLE)) {
        copy_values(context, header, KEY_RING_OFFSET, 1, &ring->offset);
        copy_values(context, header, KEY_LEAST_ANGLE, 1, &ring->least_angle);
    }
    if (ring_first_repeat(ring) >= 0)
        return refuse(context, header, key, "the ring's labels repeat, or do not fit its period");
    for (size_t c = 0; c < model->decoder.class_count; c++)
        if (ring_place(ring, model->labels[c]) < 0)
            return refuse(context, header, KEY_LABEL, "a label is not on the ring");
    return context_ok(context);
}

static bool take_labels(csvm_context *context, const struct header *header, csvm_model *model)
{
    size_t classes = model->decoder.class_count;
    if (!model->labels)
        return classes == 2 ||
               refuse(context, header, KEY_NR_CLASS, "nr_class must be 2 for this type");
    return copy_values(context, header, KEY_LABEL, classes, model->labels) &&
           take_ring(context, header, model) &&
           (model->ring.size > 0 ||
            header_integers(context, header, KEY_LABEL, classes, INT_MIN, INT_MAX));
}

static bool take_class_support(csvm_context *context, const struct header *header, double total,
                               struct member *member)
{
    if (!member->class_support)
        return true;
    const double *counts =
        header_integers(context, header, KEY_NR_SV, member->groups, 0, MOST_ROWS);
    for (size_t c = 0; counts && c < member->groups; c++) {
        member->class_support[c] = (int)counts[c];
        total -= counts[c];
    }
    return counts &&
           (total == 0 || refuse(context, header, KEY_NR_SV, "nr_sv does not sum to total_sv"));
}

/* Leaves `*list` NULL if the key is absent. */
static bool take_optional(csvm_context *context, const struct header *header, enum header_key key,
                          size_t count, csvm_model *model, double **list)
{
    return !has(header, key) ||
           ((*list = pool_take(context, &model->storage, count, sizeof **list)) &&
            copy_values(context, header, key, count, *list));
}

static bool take_transform(csvm_context *context, const struct header *header, csvm_model *model)
{
    if (!has(header, KEY_SCALE_INDEX) && !has(header, KEY_SCALE_CENTRE) &&
        !has(header, KEY_SCALE_SPREAD))
        return true;
    size_t count = header->fields[KEY_SCALE_INDEX].count;
    const double *indices = header_integers(context, header, KEY_SCALE_INDEX, count, 0, INT_MAX);
    struct transform *transform = transform_new(context, &model->storage, count);
    if (!indices || !transform ||
        !copy_values(context, header, KEY_SCALE_CENTRE, count, transform->centres) ||
        !copy_values(context, header, KEY_SCALE_SPREAD, count, transform->spreads))
        return false;
    for (size_t i = 0; i < count; i++) {
        transform->indices[i] = (int)indices[i];
        if (i > 0 && indices[i] <= indices[i - 1])
            return refuse(context, header, KEY_SCALE_INDEX, "the indices do not rise");
        if (transform->spreads[i] <= 0)
            return refuse(context, header, KEY_SCALE_SPREAD, "a spread is not above 0");
    }
    transform_settle(transform);
    model->transform = transform;
    return !traits_of_kernel(&model->members->formula)->is_precomputed ||
           refuse(context, header, KEY_SCALE_INDEX, "a precomputed kernel cannot be scaled");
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
    if (has(header, KEY_ARC_LEVELS) && !(has(header, KEY_SOFTMAX) && model->ring.size > 0))
        return refuse(context, header, KEY_ARC_LEVELS, "arcs need a ring and a softmax");
    return take_optional(context, header, KEY_SOFTMAX, SOFTMAX_PARAMETERS, model,
                         &decoder->softmax) &&
           take_optional(context, header, KEY_ARC_LEVELS, ARC_LEVELS, model, &decoder->arc_levels);
}

/* A table's transform has a slot for each of its features. */
static bool take_columns(csvm_context *context, const struct header *header, csvm_model *model)
{
    const struct columns *columns = &header->columns;
    if (!has(header, KEY_LABEL_COLUMN))
        return !is_table(columns) || refuse(context, header, KEY_COLUMN, "no label_column");
    if (columns_fault(columns))
        return refuse(context, header, KEY_LABEL_COLUMN, columns_fault(columns));
    if (!(model->columns = columns_copy(context, &model->storage, columns)) || !is_table(columns))
        return context_ok(context);
    size_t width = columns_width(columns);
    return header_integers(context, header, KEY_SCALE_INDEX, width, 1, (double)width) &&
           copy_values(context, header, KEY_GAP_VALUE, width, model->transform->means);
}

static bool keep_support(csvm_context *context, csvm_data *rows, csvm_model *model)
{
    model->members->centres = view_of_rows(
        pool_copy(context, &model->storage, rows->rows, rows->count, sizeof *rows->rows),
        rows->count);
    if (!member_reserve(context, &model->storage, model->members, rows->count))
        return false;
    for (size_t s = 0; s < rows->count; s++) {
        if (traits_of_kernel(&model->members->formula)->is_precomputed &&
            !has_serial(&model->members->centres, s))
            return fail_at_row(context, rows, s, "no serial number");
        for (size_t column = 0; column < rows->labels_per_row; column++) {
            double coefficient = rows->labels[s * rows->labels_per_row + column];
            if (!isfinite(coefficient))
                return fail_at_row(context, rows, s, "a coefficient is not finite");
            model->members->coefficients[column][s] = coefficient;
        }
    }
    pool_adopt(&model->storage, &rows->storage);
    return true;
}

/* Programs end each row with a blank and a newline, so their model is whole only if it ends with
 * one. A first row without the blank shows a model made by hand, which may well lack its last
 * newline. */
static bool is_made_by_hand(csvm_context *context, struct source *source, size_t total)
{
    if (total < 2 || !source_fill(context, source))
        return false;
    struct source ahead = *source;
    struct line first;
    return source_take(&ahead, &first) && first.end > first.start && first.end[-1] != ' ';
}

static bool check_ending(csvm_context *context, const struct source *source, bool is_by_hand)
{
    if (!source->lacked_newline || source->next != source->whole)
        return true;
    if (!is_by_hand)
        return fail_at_line(context, source->name, source->lines_taken,
                            "the model is cut short, since its last line has no newline");
    context_warn(context, "%s ends without a newline, so its last row may be cut short",
                 source->name);
    return true;
}

/* Memory follows the rows that are there, not the count that the header claims. */
static bool read_support(csvm_context *context, struct source *source, size_t total,
                         csvm_model *model)
{
    bool is_by_hand = is_made_by_hand(context, source, total);
    csvm_data *rows = data_new(context, source->name, model->members->columns);
    bool ok = rows && read_rows(context, source, total, rows);
    if (ok && rows->count < total)
        ok = fail_at_line(context, source->name, source->lines_taken + 1,
                          "the model ends after %zu of %zu rows", rows->count, total);
    ok = ok && check_ending(context, source, is_by_hand) && keep_support(context, rows, model);
    data_free(rows);
    return ok;
}

static bool fill_model(csvm_context *context, const struct header *header, struct source *source,
                       csvm_model *model)
{
    struct member *member = model->members;
    const double *total = header_integers(context, header, KEY_TOTAL_SV, 1, 0, MOST_ROWS);
    return total && take_kernel(context, header, &model->members->formula) &&
           copy_values(context, header, KEY_RHO, member->outputs, member->rho) &&
           take_labels(context, header, model) && take_calibration(context, header, model) &&
           take_transform(context, header, model) && take_columns(context, header, model) &&
           take_class_support(context, header, *total, member) &&
           read_support(context, source, (size_t)*total, model);
}

csvm_model *model_read(csvm_context *context, struct source *source)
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

csvm_model *model_load(csvm_context *context, const char *path)
{
    struct source source;
    csvm_model *model =
        source_open(context, &source, path, "model") ? model_read(context, &source) : NULL;
    source_close(&source);
    return model;
}
