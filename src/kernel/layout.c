#include "kernel/layout.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { FIRST_HASH_BITS = 8 };

/* The sparse loop loads a vector for each multiply-add, where the dense one reuses it six times. */
static const double SPARSE_COST = 3;
static const double FORMULA_COST = 20;

struct feature {
    int index;
    uint32_t count; /* of rows in which it is not 0 */
    double sum;
};

struct census {
    struct feature *features; /* in order of appearance; room for half the cells */
    size_t nonzeros;
};

static void enter_features(struct layout *layout, const struct feature *features)
{
    for (size_t slot = 0; slot < layout->features; slot++) {
        int index = features[slot].index;
        *layout_cell(layout, index) = (struct feature_cell){(uint32_t)index + 1, (uint32_t)slot};
    }
}

static bool grow_table(csvm_context *context, struct layout *layout, struct census *census)
{
    layout->hash_bits = layout->cells ? layout->hash_bits + 1 : FIRST_HASH_BITS;
    size_t cells = (size_t)1 << layout->hash_bits;
    free(layout->cells);
    layout->cells = allocate(context, cells, sizeof *layout->cells);
    struct feature *features = resize(context, census->features, cells / 2, sizeof *features);
    if (features)
        census->features = features;
    if (!features || !layout->cells)
        return false;
    enter_features(layout, features);
    return true;
}

static bool count_row(csvm_context *context, struct layout *layout, struct census *census,
                      struct row row)
{
    for (size_t i = 0; i < row.count; i++) {
        struct entry entry = row.entries[i];
        if (fabs(entry.value) < DBL_MIN) /* a zero that is written out must change nothing */
            continue;
        struct feature_cell *cell = layout_cell(layout, entry.index);
        bool is_new = cell->key == 0;
        if (is_new) {
            *cell = (struct feature_cell){(uint32_t)entry.index + 1, (uint32_t)layout->features++};
            census->features[cell->slot] = (struct feature){.index = entry.index};
        }
        census->features[cell->slot].count++;
        census->features[cell->slot].sum += entry.value;
        census->nonzeros++;
        if (is_new && layout->features == (size_t)1 << (layout->hash_bits - 1) &&
            !grow_table(context, layout, census))
            return false;
    }
    return true;
}

static int by_index(const void *a, const void *b)
{
    int first = ((const struct feature *)a)->index;
    int second = ((const struct feature *)b)->index;
    return (first > second) - (first < second);
}

/* Distances do not change when points are moved, and |x|^2 + |y|^2 - 2 x.y loses least to rounding
 * when they lie around 0. Sparse points stay sparse: only features that most rows have are moved,
 * and by their mean over those rows, which turns a common indicator into a rare one. */
static double centre_of(const struct layout *layout, struct feature feature, size_t rows)
{
    if (layout->formula.kind != CSVM_RBF || !isfinite(feature.sum))
        return 0;
    if (!layout->sparse)
        return feature.sum / (double)rows;
    return feature.count > rows / 2 ? feature.sum / feature.count : 0;
}

static bool arrange(csvm_context *context, struct layout *layout, struct census *census,
                    size_t rows)
{
    qsort(census->features, layout->features, sizeof *census->features, by_index);
    enter_features(layout, census->features);

    double sparse_cost = SPARSE_COST * (double)census->nonzeros / (double)larger(rows, 1);
    layout->sparse = sparse_cost < (double)layout->features;
    layout->cost = fmin(sparse_cost, (double)layout->features) + FORMULA_COST;

    layout->centres = pool_take(context, &layout->storage, layout->features, sizeof(double));
    layout->centred = pool_take(context, &layout->storage, layout->features, sizeof(uint32_t));
    if (!layout->centres || !layout->centred)
        return false;
    for (size_t slot = 0; slot < layout->features; slot++) {
        layout->centres[slot] = centre_of(layout, census->features[slot], rows);
        if (layout->centres[slot] != 0)
            layout->centred[layout->centred_count++] = (uint32_t)slot;
    }
    return true;
}

bool layout_fit(csvm_context *context, struct layout *layout, struct kernel_formula formula,
                const struct row *rows, size_t count)
{
    *layout = (struct layout){.formula = formula};
    struct census census = {0};
    bool ok = grow_table(context, layout, &census);
    for (size_t i = 0; ok && i < count; i++)
        ok = count_row(context, layout, &census, rows[i]);
    ok = ok && arrange(context, layout, &census, count);
    free(census.features);
    return ok;
}

void layout_free(struct layout *layout)
{
    free(layout->cells);
    pool_free(&layout->storage);
}
