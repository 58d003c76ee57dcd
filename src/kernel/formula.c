#include "kernel/formula.h"

#include <math.h>

struct pair_sums {
    double dot, squared_distance;
};

static struct pair_sums merge_rows(struct row a, struct row b)
{
    struct pair_sums sums = {0, 0};
    for (size_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool in_a = j == b.count || (i < a.count && a.entries[i].index <= b.entries[j].index);
        bool in_b = i == a.count || (j < b.count && b.entries[j].index <= a.entries[i].index);
        double x = in_a ? a.entries[i++].value : 0;
        double y = in_b ? b.entries[j++].value : 0;
        sums.dot += x * y;
        sums.squared_distance += (x - y) * (x - y);
    }
    return sums;
}

double kernel_value(const struct kernel_formula *formula, struct row a, struct row b)
{
    struct pair_sums sums = merge_rows(a, b);
    switch (formula->kind) {
    case CSVM_POLYNOMIAL:
        return pow(formula->gamma * sums.dot + formula->coef0, formula->degree);
    case CSVM_RBF:
        return exp(-formula->gamma * sums.squared_distance);
    case CSVM_SIGMOID:
        return tanh(formula->gamma * sums.dot + formula->coef0);
    default:
        return sums.dot;
    }
}
