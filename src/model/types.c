#include "model/types.h"

#include "model/decoder.h"

enum {
    CLASSIFIER = CSVM_HAS_CLASSES | CSVM_USES_COST,
    REGRESSION = CSVM_IS_REGRESSION | CSVM_USES_COST,
    ON_RING = CLASSIFIER | CSVM_IS_ADDED | CSVM_IS_CIRCULAR
};

static const struct {
    const char *name;
    const struct output_kind *outputs;
    enum trainer trainer;
    unsigned traits;
} TYPE_TABLE[] = {
    [CSVM_C_SVC] = {"c_svc", &PAIR_VOTES, BINARY_PROBLEMS, CLASSIFIER},
    [CSVM_NU_SVC] = {"nu_svc", &PAIR_VOTES, BINARY_PROBLEMS, CSVM_HAS_CLASSES | CSVM_USES_NU},
    [CSVM_ONE_CLASS] = {"one_class", &NOVELTY, PROBLEMS_ON_ALL_ROWS, CSVM_USES_NU},
    [CSVM_EPSILON_SVR] = {"epsilon_svr", &PLAIN_NUMBER, PROBLEMS_ON_ALL_ROWS,
                          REGRESSION | CSVM_USES_EPSILON},
    [CSVM_NU_SVR] = {"nu_svr", &PLAIN_NUMBER, PROBLEMS_ON_ALL_ROWS, REGRESSION | CSVM_USES_NU},
    [CSVM_CIRCULAR] = {"csvm", &PLANE_POINT, ALL_LINES, ON_RING},
    [CSVM_BINARY_RELEVANCE] = {"circular_br", &CODE_COLUMNS, BINARY_PROBLEMS, ON_RING},
    [CSVM_CIRCULAR_ADJACENT] = {"csvm_adjacent", &PLANE_POINT, ADJACENT_LINES, ON_RING},
    [CSVM_ONE_VS_ALL] = {"one_vs_all", &CLASS_VALUES, BINARY_PROBLEMS, CLASSIFIER | CSVM_IS_ADDED},
    [CSVM_CIRCULAR_SVR] = {"circular_svr", &PLANE_POINT, PROBLEMS_ON_ALL_ROWS,
                           ON_RING | CSVM_USES_EPSILON},
    [CSVM_LEAST_SQUARES] = {"least_squares", &MOMENTS, ONE_LINEAR_SYSTEM, ON_RING},
};

const char *type_name(int type)
{
    return (size_t)type < sizeof TYPE_TABLE / sizeof *TYPE_TABLE ? TYPE_TABLE[type].name : NULL;
}

bool type_has(csvm_type type, unsigned traits)
{
    return type_name((int)type) && (TYPE_TABLE[type].traits & traits) == traits;
}

enum trainer trainer_of(csvm_type type)
{
    return TYPE_TABLE[type].trainer;
}

const struct output_kind *outputs_of(csvm_type type)
{
    return TYPE_TABLE[type].outputs;
}

bool type_is_by_pairs(csvm_type type)
{
    return outputs_of(type) == &PAIR_VOTES;
}

size_t output_count(csvm_type type, size_t classes)
{
    return outputs_of(type)->count(classes);
}

size_t coefficient_count(csvm_type type, size_t classes)
{
    return type_is_by_pairs(type) ? classes - 1 : output_count(type, classes);
}
