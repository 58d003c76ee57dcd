#include "model/model.h"

#include <stdlib.h>
#include <string.h>

#include "model/moments.h"
#include "model/prepared.h"

csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes)
{
    csvm_model *model = allocate(context, 1, sizeof *model);
    if (!model)
        return NULL;
    model->decoder = (struct model_decoder){type, classes};
    model->partition.regions = model->horizon_count = 1;
    if (outputs_of(type) == &MOMENTS &&
        (model->decoder.basis =
             pool_take(context, &model->storage, MOMENT_COUNT * classes, sizeof(double))))
        moments_basis((int)classes, model->decoder.basis);
    if (type_has(type, CSVM_HAS_CLASSES))
        model->labels = pool_take_zeroed(context, &model->storage, classes, sizeof(double));
    if (model_add_member(context, model))
        return model;
    model_free(model);
    return NULL;
}

struct member *model_add_member(csvm_context *context, csvm_model *model)
{
    struct member *members =
        resize(context, model->members, model->member_count + 1, sizeof *members);
    if (!members)
        return NULL;
    model->members = members;
    struct member *member = &members[model->member_count++];
    *member = member_of_type(model->decoder.type, model->decoder.class_count);
    if (model->member_count > 1) {
        member->outputs = members->outputs;
        member->columns = members->columns;
        member->widths = members->widths;
        member->width_count = members->width_count;
    }
    member->rho = pool_take_zeroed(context, &model->storage, member->outputs, sizeof(double));
    if (type_is_by_pairs(model->decoder.type))
        member->class_support =
            pool_take_zeroed(context, &model->storage, member->groups, sizeof(int));
    return context_ok(context) ? member : NULL;
}

static bool borrows_centres(const csvm_model *model)
{
    return !model->owns_centres && model->shared_centres.count == 0;
}

bool model_own_centres(csvm_context *context, csvm_model *model)
{
    for (size_t h = 0; h < model->horizon_count; h++) {
        csvm_model *own = model_at_horizon(model, h);
        for (size_t m = 0; borrows_centres(own) && own->first_output == 0 &&
                           m < own->member_count && context_ok(context);
             m++)
            view_own(context, &own->storage, &own->members[m].centres);
        own->owns_centres = true;
    }
    return context_ok(context);
}

bool model_fit_turns(csvm_context *context, csvm_model *model, size_t horizons)
{
    struct member *member = model->members;
    model->fits_turns = true;
    member->outputs = member->columns = 2 * MOMENT_COUNT * horizons;
    member->rho = pool_take_zeroed(context, &model->storage, member->outputs, sizeof(double));
    return member->rho != NULL;
}

bool model_add_horizon(csvm_context *context, csvm_model *model, csvm_model *later)
{
    csvm_model **horizons =
        later ? resize(context, model->horizons, model->horizon_count + 1, sizeof(void *)) : NULL;
    if (!horizons) {
        model_free(later);
        return false;
    }
    model->horizons = horizons;
    horizons[0] = model;
    horizons[model->horizon_count++] = later;
    return true;
}

bool model_share_members(csvm_context *context, csvm_model *model)
{
    for (size_t h = 1; model->fits_turns && 2 * MOMENT_COUNT * h < model->members->outputs; h++) {
        if (h == model->horizon_count &&
            !model_add_horizon(context, model, allocate(context, 1, sizeof *model)))
            return false;
        csvm_model *later = model->horizons[h];
        if (later->first_output == 0) {
            *later = *model;
            later->storage = (struct pool){0};
            later->horizons = NULL;
            later->horizon_count = 1;
            later->first_output = 2 * MOMENT_COUNT * h;
        }
        later->columns = model->columns;
        later->transform = model->transform;
    }
    return true;
}

void model_free(csvm_model *model)
{
    if (!model)
        return;
    for (size_t h = 1; h < model->horizon_count; h++)
        model_free(model->horizons[h]);
    for (size_t m = 0; model->first_output == 0 && m < model->member_count; m++)
        member_free_prepared(&model->members[m]);
    if (model->first_output == 0)
        free(model->members);
    free(model->horizons);
    pool_free(&model->storage);
    free(model);
}

size_t model_class_of(const csvm_model *model, double label)
{
    size_t found = 0;
    while (found < model->decoder.class_count && model->labels[found] != label)
        found++;
    return found;
}
