#include "model/types.h"

#include "model/codes.h"

enum { ON_RING = CSVM_IS_ADDED | CSVM_HAS_CLASSES | CSVM_IS_CIRCULAR | CSVM_USES_COST };

static const struct {
    const char *name;
    enum outputs outputs;
    enum trainer trainer;
    unsigned traits;
} TRAITS[TYPE_LIMIT] = {
    [CSVM_C_SVC] = {"c_svc", PAIRS, BINARY_PROBLEMS, CSVM_HAS_CLASSES | CSVM_USES_COST},
    [CSVM_NU_SVC] = {"nu_svc", PAIRS, BINARY_PROBLEMS, CSVM_HAS_CLASSES | CSVM_USES_NU},
    [CSVM_ONE_CLASS] = {"one_class", NOVELTY, PROBLEMS_ON_ALL_ROWS, CSVM_USES_NU},
    [CSVM_EPSILON_SVR] = {"epsilon_svr", NUMBER, PROBLEMS_ON_ALL_ROWS,
                          CSVM_IS_REGRESSION | CSVM_USES_COST | CSVM_USES_EPSILON},
    [CSVM_NU_SVR] = {"nu_svr", NUMBER, PROBLEMS_ON_ALL_ROWS,
                     CSVM_IS_REGRESSION | CSVM_USES_COST | CSVM_USES_NU},
    [CSVM_CIRCULAR] = {"csvm", PLANE, ALL_LINES, ON_RING},
    [CSVM_BINARY_RELEVANCE] = {"circular_br", CODE_COLUMNS, BINARY_PROBLEMS, ON_RING},
    [CSVM_CIRCULAR_ADJACENT] = {"csvm_adjacent", PLANE, ADJACENT_LINES, ON_RING},
    [CSVM_ONE_VS_ALL] = {"one_vs_all", CLASSES, BINARY_PROBLEMS,
                         CSVM_IS_ADDED | CSVM_HAS_CLASSES | CSVM_USES_COST},
    [CSVM_CIRCULAR_SVR] = {"circular_svr", PLANE, PROBLEMS_ON_ALL_ROWS,
                           ON_RING | CSVM_USES_EPSILON},
};

const char *type_name(int type)
{
    return type >= 0 && type < TYPE_LIMIT ? TRAITS[type].name : NULL;
}

enum outputs outputs_of(csvm_type type)
{
    return TRAITS[type].outputs;
}

enum trainer trainer_of(csvm_type type)
{
    return TRAITS[type].trainer;
}

bool type_has(csvm_type type, unsigned traits)
{
    return type_name((int)type) && (TRAITS[type].traits & traits) == traits;
}

size_t output_count(csvm_type type, size_t classes)
{
    switch (TRAITS[type].outputs) {
    case PAIRS:
        return classes * (classes - 1) / 2;
    case NOVELTY:
    case NUMBER:
        return 1;
    case PLANE:
        return 2;
    case CODE_COLUMNS:
        return (size_t)code_columns((int)classes);
    default:
        return classes > 2 ? classes : classes - 1;
    }
}

size_t coefficient_count(csvm_type type, size_t classes)
{
    return TRAITS[type].outputs == PAIRS ? classes - 1 : output_count(type, classes);
}
