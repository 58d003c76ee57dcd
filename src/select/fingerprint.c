/* grid_fingerprint: a hash of all that a point's score depends on. It goes number by number, so
 * that it is the same on every system. */
#include "base/number.h"

#include "select/grid.h"

static void mix_rows(uint64_t *hash, const struct training *training)
{
    csvm_context context = {0};
    struct cursor cursor = {&context};
    struct view view = data_view(training->data);
    for (size_t i = 0; i < training->present.count; i++) {
        size_t at = training->present.rows[i];
        struct row row = view_row(&view, at, &cursor);
        hash_number(hash, training->data->labels[at]);
        hash_number(hash, data_weight(training->data, at));
        hash_number(hash, training->class_weights[training->class_of_row[at]]);
        hash_number(hash, (double)row.count);
        for (size_t k = 0; k < row.count; k++) {
            hash_number(hash, row.entries[k].index);
            hash_number(hash, row.entries[k].value);
        }
    }
    cursor_close(&cursor);
}

static void mix_list(uint64_t *hash, struct row_list list)
{
    hash_number(hash, (double)list.count);
    for (size_t i = 0; i < list.count; i++)
        hash_number(hash, list.rows[i]);
}

static void mix_options(uint64_t *hash, const csvm_grid *grid)
{
    static const csvm_option OPTIONS[] = {
        CSVM_KERNEL, CSVM_DEGREE, CSVM_COEF0,      CSVM_NU,  CSVM_PROBABILITY,  CSVM_TOLERANCE,
        CSVM_SCALE,  CSVM_SEED,   CSVM_STEP_LIMIT, CSVM_GAP, CSVM_WIDTH_ROUNDS, CSVM_REGION_ROWS};
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++)
        hash_number(hash, options_get(&grid->options, OPTIONS[i]));
    for (size_t axis = CSVM_AXIS_COST; axis < CSVM_AXES; axis++)
        hash_number(hash, grid->is_fixed[axis] ? grid->values[axis][0] : -1);
}

uint64_t grid_fingerprint(const csvm_grid *grid)
{
    uint64_t hash = HASH_START;
    const struct folds *folds = &grid->folds;
    const csvm_ring *ring = &grid->training.ring;
    mix_rows(&hash, &grid->training);
    mix_options(&hash, grid);
    hash_number(&hash, ring->period);
    for (int place = 0; place < ring->size; place++)
        hash_number(&hash, ring->labels[place]);
    for (size_t fold = 0; fold < folds->count; fold++) {
        mix_list(&hash, fold_rows(folds, fold));
        if (folds->trained) {
            mix_list(&hash, folds->trained[fold].before);
            mix_list(&hash, folds->trained[fold].after);
        }
    }
    return hash;
}
