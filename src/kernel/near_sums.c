#include "kernel/near_sums.h"

#include <string.h>

enum { WIDTH = TILE_BYTES / sizeof(double), MOST_OUTPUTS = 64 };

bool near_sums_open(csvm_context *context, struct near_sums *near, const struct simd *simd,
                    struct kernel_formula formula, const struct points *support, size_t outputs,
                    double least_value)
{
    size_t count = support->count;
    *near = (struct near_sums){formula, simd, outputs};
    if (outputs > MOST_OUTPUTS)
        return true;
    uint32_t *order = pool_take(context, &near->storage, count, sizeof *order);
    near->lane_of = pool_take(context, &near->storage, count, sizeof(uint32_t));
    if (!order || !near->lane_of)
        return false;
    for (uint32_t i = 0; i < count; i++)
        order[i] = near->lane_of[i] = i;
    if (!kd_order(context, support, order, near->lane_of, count) ||
        !boxes_build(context, &near->boxes, simd, support, order, count) ||
        boxes_cost(context, &near->boxes, &formula, least_value, outputs) > PAYING_COST) {
        near_sums_free(near);
        return context_ok(context);
    }
    for (uint32_t i = 0; i < count; i++)
        near->lane_of[order[i]] = i;
    near->reach = kernel_reach(&formula, least_value);
    near->weights = pool_take_zeroed(context, &near->storage, pieces_of(count, WIDTH) * outputs + 1,
                                     TILE_BYTES);
    return near->weights != NULL;
}

void near_sums_weigh(struct near_sums *near, size_t support_vector, size_t output, double weight)
{
    size_t lane = near->lane_of[support_vector];
    near->weights[(lane / WIDTH * near->outputs + output) * WIDTH + lane % WIDTH] = weight;
}

void near_sums_free(struct near_sums *near)
{
    boxes_free(&near->boxes);
    pool_free(&near->storage);
    near->weights = NULL;
}

struct summing {
    const struct near_sums *near;
    double *sums;
};

/* Here the tiles hold the support vectors, and the rows are the sources. */
static void add_meeting(void *argument, const struct meeting *meeting)
{
    const struct summing *summing = argument;
    const struct near_sums *near = summing->near;
    const double *weights = near->weights + meeting->first_target * near->outputs;
    for (size_t k = 0; k < near->outputs; k++) {
        double dots[WIDTH];
        near->boxes.loops->weigh(meeting->rows, meeting->count, weights + k * WIDTH, dots);
        for (size_t s = 0; s < meeting->count; s++)
            summing->sums[meeting->sources[s] * near->outputs + k] += dots[s];
    }
}

bool near_sums_of(csvm_context *context, const struct near_sums *near, const struct points *rows,
                  double *sums)
{
    struct pool pool = {0};
    struct sources sources;
    memset(sums, 0, rows->count * near->outputs * sizeof *sums);
    if (sources_open(context, &pool, &near->boxes, rows->count, &sources)) {
        for (uint32_t row = 0; row < rows->count; row++)
            sources_add(&sources, rows, row, near->reach);
        for (size_t region = 0; region < near->boxes.region_count; region++)
            boxes_visit(context, &near->boxes, region, &near->formula, &sources, add_meeting,
                        &(struct summing){near, sums});
    }
    pool_free(&pool);
    return context_ok(context);
}
