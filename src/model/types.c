#include "model/types.h"

#include "model/codes.h"

static const struct {
    const char *name;
    enum outputs outputs;
} TRAITS[TYPE_LIMIT] = {
    [CSVM_C_SVC] = {"c_svc", PAIRS},
    [CSVM_NU_SVC] = {"nu_svc", PAIRS},
    [CSVM_ONE_CLASS] = {"one_class", NOVELTY},
    [CSVM_EPSILON_SVR] = {"epsilon_svr", NUMBER},
    [CSVM_NU_SVR] = {"nu_svr", NUMBER},
    [CSVM_CIRCULAR] = {"csvm", PLANE},
    [CSVM_BINARY_RELEVANCE] = {"circular_br", CODE_COLUMNS},
    [CSVM_CIRCULAR_ADJACENT] = {"csvm_adjacent", PLANE},
    [CSVM_ONE_VS_ALL] = {"one_vs_all", CLASSES},
    [CSVM_CIRCULAR_SVR] = {"circular_svr", PLANE},
};

const char *type_name(int type)
{
    return type >= 0 && type < TYPE_LIMIT ? TRAITS[type].name : NULL;
}

enum outputs outputs_of(csvm_type type)
{
    return TRAITS[type].outputs;
}

bool type_has_classes(csvm_type type)
{
    return TRAITS[type].outputs != NOVELTY && TRAITS[type].outputs != NUMBER;
}

bool type_uses_nu(csvm_type type)
{
    return type == CSVM_NU_SVC || type == CSVM_ONE_CLASS || type == CSVM_NU_SVR;
}

bool type_uses_cost(csvm_type type)
{
    return type != CSVM_NU_SVC && type != CSVM_ONE_CLASS;
}

bool type_uses_epsilon(csvm_type type)
{
    return type == CSVM_EPSILON_SVR || type == CSVM_CIRCULAR_SVR;
}

bool type_is_circular(csvm_type type)
{
    return TRAITS[type].outputs == PLANE || TRAITS[type].outputs == CODE_COLUMNS;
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
