#include "model/linear.h"

#include <string.h>

enum { WEIGHTS_ALWAYS_ALLOWED = 1 << 20, WEIGHTS_PER_NUMBER = 4 };

bool linear_pays(const struct member *member, const struct layout *layout)
{
    size_t numbers = view_size(&member->centres) + member->centres.count * member->columns;
    return layout->kernel->is_linear && member->outputs * layout->map.count <=
                                            WEIGHTS_ALWAYS_ALLOWED + WEIGHTS_PER_NUMBER * numbers;
}

static void add_row(const struct feature_map *map, struct row row, double coefficient,
                    size_t outputs, double *weights)
{
    for (size_t i = 0; coefficient != 0 && i < row.count; i++) {
        const struct feature_cell *cell = feature_map_cell(map, row.entries[i].index);
        if (cell->key)
            weights[cell->slot * outputs] += coefficient * row.entries[i].value;
    }
}

double *linear_weights(csvm_context *context, struct pool *pool, const struct member *member,
                       const struct layout *layout)
{
    size_t outputs = member->outputs;
    size_t columns = member->columns;
    double *weights = pool_take_zeroed(context, pool, outputs * layout->map.count, sizeof *weights);
    struct cursor cursor = {context};
    for (size_t group = 0, s = 0; weights && group < member->groups; group++) {
        for (size_t end = s + member_group_size(member, group); s < end; s++) {
            struct row row = view_row(&member->centres, s, &cursor);
            for (size_t column = 0; column < columns; column++)
                add_row(&layout->map, row, member->coefficients[column][s], outputs,
                        weights + member_output(member, group, column));
        }
    }
    cursor_close(&cursor);
    return context_ok(context) ? weights : NULL;
}

void linear_sums(const struct prepared_support *support, size_t outputs, struct row row,
                 double *restrict sums)
{
    memset(sums, 0, outputs * sizeof *sums);
    for (size_t i = 0; i < row.count; i++) {
        const struct feature_cell *cell =
            feature_map_cell(&support->layout.map, row.entries[i].index);
        const double *weights = support->weights + cell->slot * outputs;
        for (size_t k = 0; cell->key && k < outputs; k++)
            sums[k] += weights[k] * row.entries[i].value;
    }
}
