#include "model/decision.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

size_t decision_groups(const struct decision *decision)
{
    return outputs_of(decision->type) == PAIRS ? decision->class_count : 1;
}

size_t decision_group_size(const struct decision *decision, size_t group)
{
    return outputs_of(decision->type) == PAIRS ? (size_t)decision->class_support[group]
                                               : decision->support_count;
}

size_t pair_output(size_t classes, size_t one, size_t other)
{
    size_t first = smaller(one, other);
    return first * (2 * classes - first - 3) / 2 + larger(one, other) - 1;
}

/* A class's columns are the other classes in order. */
size_t decision_output(const struct decision *decision, size_t group, size_t column)
{
    if (outputs_of(decision->type) != PAIRS)
        return column;
    return pair_output(decision->class_count, group, column + (column >= group));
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

void decision_combine(const struct decision *decision, const double *kernel_values, double *values)
{
    size_t outputs = output_count(decision->type, decision->class_count);
    size_t columns = coefficient_count(decision->type, decision->class_count);
    for (size_t k = 0; k < outputs; k++)
        values[k] = 0;
    for (size_t group = 0, first = 0; group < decision_groups(decision); group++) {
        size_t end = first + decision_group_size(decision, group);
        for (size_t column = 0; column < columns; column++) {
            values[decision_output(decision, group, column)] +=
                dot(decision->coefficients[column] + first, kernel_values + first, end - first);
        }
        first = end;
    }
    for (size_t k = 0; k < outputs; k++)
        values[k] -= decision->rho[k];
}

/* As in LIBSVM, exactly 0 votes for the later class, and a tied count goes to the earlier. */
static size_t most_votes(size_t classes, const double *values)
{
    size_t best = 0;
    size_t best_votes = 0;
    uint16_t votes[MOST_CLASSES];
    memset(votes, 0, classes * sizeof *votes);
    for (size_t first = 0; first < classes; first++) {
        size_t own = votes[first];
        for (size_t second = first + 1; second < classes; second++) {
            bool wins = *values++ > 0;
            own += wins;
            votes[second] += !wins;
        }
        if (own > best_votes) {
            best = first;
            best_votes = own;
        }
    }
    return best;
}

void decision_vote_scores(const struct decision *decision, const double *values, double *sums,
                          double *scores)
{
    size_t classes = decision->class_count;
    memset(sums, 0, classes * sizeof *sums);
    memset(scores, 0, classes * sizeof *scores);
    for (size_t first = 0; first < classes; first++) {
        double votes = scores[first];
        double sum = sums[first];
        for (size_t second = first + 1; second < classes; second++, values++) {
            double wins = *values > 0;
            votes += wins;
            sum += *values;
            scores[second] += 1 - wins;
            sums[second] -= *values;
        }
        scores[first] = votes + sum / (3 * (fabs(sum) + 1));
    }
}

size_t first_greatest(const double *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

size_t decision_class(const struct decision *decision, const double *values)
{
    size_t classes = decision->class_count;
    switch (outputs_of(decision->type)) {
    case PAIRS:
        return most_votes(classes, values);
    case PLANE:
        return (size_t)sector_of((int)classes, (struct plane_point){values[0], values[1]});
    case CODE_COLUMNS:
        return (size_t)code_decode((int)classes, values);
    case CLASSES:
        return classes == 2 ? values[0] < 0 : first_greatest(values, classes);
    default:
        return values[0] <= 0;
    }
}

double decision_class_value(const struct decision *decision, const double *values, size_t which)
{
    if (decision->class_count > 2)
        return values[which];
    return decision->class_count == 1 ? 1 : which == 0 ? values[0] : -values[0];
}

double decision_classless(const struct decision *decision, const double *values)
{
    if (type_has(decision->type, CSVM_IS_REGRESSION))
        return values[0];
    return decision_class(decision, values) == 0 ? 1 : -1;
}

struct plane_point decision_point(const struct decision *decision, const double *values)
{
    int size = (int)decision->class_count;
    if (outputs_of(decision->type) == PLANE)
        return (struct plane_point){values[0], values[1]};
    struct plane_point sum = {0, 0};
    for (int column = 0; column < code_columns(size); column++) {
        struct plane_point normal = column_normal(size, column);
        sum.x += values[column] * normal.x;
        sum.y += values[column] * normal.y;
    }
    return sum;
}

double decision_place(const struct decision *decision, const double *values)
{
    return place_of_direction((int)decision->class_count, decision_point(decision, values));
}
