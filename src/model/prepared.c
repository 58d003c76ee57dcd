#include "model/prepared.h"

#include <math.h>
#include <stdlib.h>

#include "model/linear.h"

/* What a narrow kernel may leave out of an output, as a fraction of 1 or of rho, whichever is less.
 * Far from every centre, the output then keeps its sign. */
static const double NEGLIGIBLE = 1e-11;

static void prepared_free(struct prepared_support *prepared)
{
    if (!prepared)
        return;
    near_sums_free(&prepared->near);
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

static double least_value_of(const struct member *member)
{
    double scale = 1;
    double total = 0;
    for (size_t k = 0; k < member->outputs; k++)
        scale = fmin(scale, fabs(member->rho[k]));
    for (size_t s = 0; s < member->centres.count; s++) {
        double largest = 0;
        for (size_t column = 0; column < member->columns; column++)
            largest = fmax(largest, fabs(member->coefficients[column][s]));
        total += largest;
    }
    return NEGLIGIBLE * scale / total;
}

static bool prepare_near_sums(csvm_context *context, const struct member *member,
                              struct prepared_support *prepared)
{
    struct near_sums *near = &prepared->near;
    if (!may_be_narrow(&member->formula, &prepared->points, NULL, prepared->points.count))
        return true;
    const struct simd *simd = simd_chosen(context);
    if (!simd || !near_sums_open(context, near, simd, member->formula, &prepared->points,
                                 member->outputs, least_value_of(member)))
        return false;
    for (size_t group = 0, s = 0; near->weights && group < member->groups; group++)
        for (size_t end = s + member_group_size(member, group); s < end; s++)
            for (size_t column = 0; column < member->columns; column++)
                near_sums_weigh(near, s, member_output(member, group, column),
                                member->coefficients[column][s]);
    return true;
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
           points_build(context, &prepared->points, layout, precision, &member->centres) &&
           (precision == DOUBLE ? prepare_near_sums : measure_coefficients)(context, member,
                                                                            prepared);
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
