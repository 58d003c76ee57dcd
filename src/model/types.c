#include "model/types.h"

#include "model/codes.h"

static const struct type_traits TRAITS[TYPE_LIMIT] = {
    [CSVM_C_SVC] = {"c_svc", PAIRS},
    [CSVM_CIRCULAR] = {"csvm", PLANE},
    [CSVM_BINARY_RELEVANCE] = {"circular_br", CODE_COLUMNS},
    [CSVM_CIRCULAR_ADJACENT] = {"csvm_adjacent", PLANE},
    [CSVM_ONE_VS_ALL] = {"one_vs_all", CLASSES},
};

const struct type_traits *type_traits(int type)
{
    return type >= 0 && type < TYPE_LIMIT && TRAITS[type].name ? &TRAITS[type] : NULL;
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
