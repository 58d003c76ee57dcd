#include "model/model.h"

#include <math.h>
#include <stdlib.h>

#include "model/linear.h"

csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes)
{
    csvm_model *model = allocate(context, 1, sizeof *model);
    if (!model)
        return NULL;
    struct pool *pool = &model->storage;
    if (type_has(type, CSVM_HAS_CLASSES))
        model->labels = pool_take_zeroed(context, pool, classes, sizeof(double));
    model->decision = (struct decision){
        .type = type,
        .class_count = classes,
        .class_support = pool_take_zeroed(context, pool, classes, sizeof(int)),
        .rho = pool_take_zeroed(context, pool, output_count(type, classes), sizeof(double))};
    if (context_ok(context))
        return model;
    model_free(model);
    return NULL;
}

bool model_reserve_support(csvm_context *context, csvm_model *model, size_t count)
{
    struct decision *decision = &model->decision;
    size_t columns = coefficient_count(decision->type, decision->class_count);
    double *block = pool_take_zeroed(context, &model->storage, columns * count, sizeof(double));
    decision->coefficients = pool_take(context, &model->storage, columns, sizeof(double *));

    if (!context_ok(context))
        return false;
    decision->support_count = count;
    for (size_t column = 0; column < columns; column++)
        decision->coefficients[column] = block + column * count;
    return true;
}

size_t model_class_of(const csvm_model *model, double label)
{
    size_t found = 0;
    while (found < model->decision.class_count && model->labels[found] != label)
        found++;
    return found;
}

static void prepared_free(struct prepared_support *prepared)
{
    if (!prepared)
        return;
    points_free(&prepared->points);
    layout_free(&prepared->layout);
    pool_free(&prepared->storage);
    free(prepared);
}

void model_free(csvm_model *model)
{
    if (!model)
        return;
    for (size_t precision = 0; precision < PRECISIONS; precision++)
        prepared_free(model->prepared[precision]);
    pool_free(&model->storage);
    free(model);
}

static bool measure_coefficients(csvm_context *context, const struct decision *decision,
                                 struct prepared_support *prepared)
{
    double *squares =
        pool_take_zeroed(context, &prepared->storage,
                         output_count(decision->type, decision->class_count), sizeof *squares);
    size_t columns = coefficient_count(decision->type, decision->class_count);
    for (size_t group = 0, first = 0; squares && group < decision_groups(decision); group++) {
        size_t end = first + decision_group_size(decision, group);
        for (size_t column = 0; column < columns; column++) {
            double *sum = &squares[decision_output(decision, group, column)];
            for (size_t s = first; s < end; s++)
                *sum += decision->coefficients[column][s] * decision->coefficients[column][s];
            prepared->coefficient_norm = fmax(prepared->coefficient_norm, sqrt(*sum));
        }
        first = end;
    }
    return squares != NULL;
}

static bool prepare_support(csvm_context *context, const csvm_model *model,
                            enum precision precision, struct prepared_support *prepared)
{
    size_t count = model->decision.support_count;
    struct layout *layout = &prepared->layout;
    if (!layout_fit(context, layout, model->formula.kind, &model->support))
        return false;
    if (linear_pays(model, layout))
        return (prepared->weights = linear_weights(context, &prepared->storage, model, layout));
    prepared->every_point = pool_take(context, &prepared->storage, count, sizeof(uint32_t));
    for (size_t i = 0; prepared->every_point && i < count; i++)
        prepared->every_point[i] = (uint32_t)i;
    return prepared->every_point &&
           (precision == DOUBLE || measure_coefficients(context, &model->decision, prepared)) &&
           points_build(context, &prepared->points, layout, precision, &model->support);
}

static struct prepared_support *prepared_new(csvm_context *context, const csvm_model *model,
                                             enum precision precision)
{
    struct prepared_support *prepared = allocate(context, 1, sizeof *prepared);
    if (prepared && prepare_support(context, model, precision, prepared))
        return prepared;
    prepared_free(prepared);
    return NULL;
}

const struct prepared_support *model_prepare(csvm_context *context, const csvm_model *model,
                                             enum precision precision)
{
    struct prepared_support *present = model->prepared[precision];
    if (present)
        return present;
    struct prepared_support *ours = prepared_new(context, model, precision);
    if (ours && !atomic_compare_exchange_strong(&((csvm_model *)model)->prepared[precision],
                                                &present, ours)) {
        prepared_free(ours); /* another thread was quicker */
        return present;
    }
    return ours;
}
