#include "model/model.h"

#include <stdlib.h>

#include "model/prepared.h"

csvm_model *model_new(csvm_context *context, csvm_type type, size_t classes)
{
    csvm_model *model = allocate(context, 1, sizeof *model);
    if (!model)
        return NULL;
    model->decoder = (struct model_decoder){type, classes};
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
    member->rho = pool_take_zeroed(context, &model->storage, member->outputs, sizeof(double));
    if (type_is_by_pairs(model->decoder.type))
        member->class_support =
            pool_take_zeroed(context, &model->storage, member->groups, sizeof(int));
    return context_ok(context) ? member : NULL;
}

bool model_own_centres(csvm_context *context, csvm_model *model)
{
    for (size_t m = 0; m < model->member_count && context_ok(context); m++)
        view_own(context, &model->storage, &model->members[m].centres);
    return context_ok(context);
}

void model_free(csvm_model *model)
{
    if (!model)
        return;
    for (size_t m = 0; m < model->member_count; m++)
        member_free_prepared(&model->members[m]);
    free(model->members);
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
