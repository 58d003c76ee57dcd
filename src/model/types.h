/* The table of types. No other file knows a type by its number. */
#ifndef MODEL_TYPES_H
#define MODEL_TYPES_H

#include <stdbool.h>
#include <stddef.h>

#include "csvm_types.h"

enum { MOST_CLASSES = 4096 };

/* How a type's problems are posed. learn/learner.c has a row for each. */
enum trainer {
    BINARY_PROBLEMS,
    PROBLEMS_ON_ALL_ROWS,
    ALL_LINES,
    ADJACENT_LINES,
    ONE_LINEAR_SYSTEM,
    TRAINERS
};

/* As in model files. NULL for a number that is no type. */
const char *type_name(int type);

/* Whether it has all of these csvm_traits. */
bool type_has(csvm_type type, unsigned traits);

enum trainer trainer_of(csvm_type type);
const struct output_kind *outputs_of(csvm_type type);

/* Whether it is one against one, with an output for each pair of classes. */
bool type_is_by_pairs(csvm_type type);

size_t output_count(csvm_type type, size_t classes);

/* Coefficients per support vector. */
size_t coefficient_count(csvm_type type, size_t classes);

static inline bool type_uses_labels(csvm_type type)
{
    return type_has(type, CSVM_HAS_CLASSES) || type_has(type, CSVM_IS_REGRESSION);
}

#endif
