#include "model/member.h"

struct member member_of_type(csvm_type type, size_t classes)
{
    return (struct member){.outputs = output_count(type, classes),
                           .columns = coefficient_count(type, classes),
                           .groups = type_is_by_pairs(type) ? classes : 1};
}

bool member_reserve(csvm_context *context, struct pool *pool, struct member *member, size_t count)
{
    double *block = pool_take_zeroed(context, pool, member->columns * count, sizeof(double));
    member->coefficients = pool_take(context, pool, member->columns, sizeof(double *));
    for (size_t column = 0; context_ok(context) && column < member->columns; column++)
        member->coefficients[column] = block + column * count;
    return context_ok(context);
}

size_t member_group_size(const struct member *member, size_t group)
{
    return member->class_support ? (size_t)member->class_support[group] : member->centres.count;
}

/* A class's columns are the other classes in order. */
size_t member_output(const struct member *member, size_t group, size_t column)
{
    return member->class_support ? pair_output(member->groups, group, column + (column >= group))
                                 : column;
}

/* Several running sums, which the compiler keeps in vectors. */
static double dot(const double *a, const double *b, size_t count)
{
    enum { SUMS = 8 };
    double sums[SUMS] = {0};
    double total = 0;
    size_t i = 0;
    for (; i + SUMS <= count; i += SUMS)
        for (size_t lane = 0; lane < SUMS; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    for (size_t lane = 0; lane < SUMS; lane++)
        total += sums[lane];
    return total;
}

void member_combine(const struct member *member, const double *kernel_values, double *values)
{
    size_t outputs = member->outputs;
    size_t columns = member->columns;
    for (size_t k = 0; k < outputs; k++)
        values[k] = 0;
    for (size_t group = 0, first = 0; group < member->groups; group++) {
        size_t end = first + member_group_size(member, group);
        for (size_t column = 0; column < columns; column++) {
            values[member_output(member, group, column)] +=
                dot(member->coefficients[column] + first, kernel_values + first, end - first);
        }
        first = end;
    }
    for (size_t k = 0; k < outputs; k++)
        values[k] -= member->rho[k];
}
