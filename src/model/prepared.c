#include "model/prepared.h"

#include <math.h>
#include <stdlib.h>

#include "model/linear.h"

static void prepared_free(struct prepared_support *prepared)
{
    if (!prepared)
        return;
    points_free(&prepared->points);
    layout_free(&prepared->layout);
    pool_free(&prepared->storage);
    free(prepared);
}

void member_free_prepared(struct member *member)
{
    for (size_t precision = 0; precision < PRECISIONS; precision++)
        prepared_free(member->prepared[precision]);
}

static bool measure_coefficients(csvm_context *context, const struct member *member,
                                 struct prepared_support *prepared)
{
    double *squares =
        pool_take_zeroed(context, &prepared->storage, member->outputs, sizeof *squares);
    size_t columns = member->columns;
    for (size_t group = 0, first = 0; squares && group < member->groups; group++) {
        size_t end = first + member_group_size(member, group);
        for (size_t column = 0; column < columns; column++) {
            double *sum = &squares[member_output(member, group, column)];
            for (size_t s = first; s < end; s++)
                *sum += member->coefficients[column][s] * member->coefficients[column][s];
            prepared->coefficient_norm = fmax(prepared->coefficient_norm, sqrt(*sum));
        }
        first = end;
    }
    return squares != NULL;
}

static bool prepare_support(csvm_context *context, const struct member *member,
                            enum precision precision, struct prepared_support *prepared)
{
    size_t count = member->centres.count;
    struct layout *layout = &prepared->layout;
    if (!layout_fit(context, layout, member->formula.kind, &member->centres))
        return false;
    if (linear_pays(member, layout))
        return (prepared->weights = linear_weights(context, &prepared->storage, member, layout));
    prepared->every_point = pool_take(context, &prepared->storage, count, sizeof(uint32_t));
    for (size_t i = 0; prepared->every_point && i < count; i++)
        prepared->every_point[i] = (uint32_t)i;
    return prepared->every_point &&
           (precision == DOUBLE || measure_coefficients(context, member, prepared)) &&
           points_build(context, &prepared->points, layout, precision, &member->centres);
}

static struct prepared_support *prepared_new(csvm_context *context, const struct member *member,
                                             enum precision precision)
{
    struct prepared_support *prepared = allocate(context, 1, sizeof *prepared);
    if (prepared && prepare_support(context, member, precision, prepared))
        return prepared;
    prepared_free(prepared);
    return NULL;
}

const struct prepared_support *member_prepare(csvm_context *context, const struct member *member,
                                              enum precision precision)
{
    struct prepared_support *present = member->prepared[precision];
    if (present)
        return present;
    struct prepared_support *ours = prepared_new(context, member, precision);
    if (ours && !atomic_compare_exchange_strong(&((struct member *)member)->prepared[precision],
                                                &present, ours)) {
        prepared_free(ours); /* another thread was quicker */
        return present;
    }
    return ours;
}
