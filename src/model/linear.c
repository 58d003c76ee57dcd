#include "model/linear.h"

#include <string.h>

enum { WEIGHTS_ALWAYS_ALLOWED = 1 << 20, WEIGHTS_PER_NUMBER = 4 };

bool linear_pays(const csvm_model *model, const struct layout *layout)
{
    const struct decision *decision = &model->decision;
    size_t numbers =
        view_size(&model->support) +
        decision->support_count * coefficient_count(decision->type, decision->class_count);
    return layout->kernel->is_linear &&
           output_count(decision->type, decision->class_count) * layout->map.count <=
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

double *linear_weights(csvm_context *context, struct pool *pool, const csvm_model *model,
                       const struct layout *layout)
{
    const struct decision *decision = &model->decision;
    size_t outputs = output_count(decision->type, decision->class_count);
    size_t columns = coefficient_count(decision->type, decision->class_count);
    double *weights = pool_take_zeroed(context, pool, outputs * layout->map.count, sizeof *weights);
    struct cursor cursor = {context};
    for (size_t group = 0, s = 0; weights && group < decision_groups(decision); group++) {
        for (size_t end = s + decision_group_size(decision, group); s < end; s++) {
            struct row row = view_row(&model->support, s, &cursor);
            for (size_t column = 0; column < columns; column++)
                add_row(&layout->map, row, decision->coefficients[column][s], outputs,
                        weights + decision_output(decision, group, column));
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
