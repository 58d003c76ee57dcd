/* What each svm_type is called, and the shape of its model. */
#ifndef MODEL_TYPES_H
#define MODEL_TYPES_H

#include <stdbool.h>
#include <stddef.h>

#include "csvm.h"

enum { TYPE_LIMIT = CSVM_CIRCULAR_SVR + 1, MOST_CLASSES = 4096 };

/* What a model's decision values are, and so how they are decoded. */
enum outputs {
    PAIRS,        /* one per pair of classes, which vote */
    NOVELTY,      /* one, above 0 for a normal row */
    NUMBER,       /* one, which is the prediction */
    PLANE,        /* a point, whose sector is the class */
    CODE_COLUMNS, /* one per column of the code table */
    CLASSES       /* one per class, and the greatest wins; two classes need only the first */
};

/* As in model files. NULL for a number that is no type. */
const char *type_name(int type);

enum outputs outputs_of(csvm_type type);

/* One-class and regression have none, though LIBSVM's models count 2. */
bool type_has_classes(csvm_type type);
bool type_uses_nu(csvm_type type);
bool type_uses_cost(csvm_type type);
bool type_uses_epsilon(csvm_type type);

/* Circular types need a ring, and their classes are its places. */
bool type_is_circular(csvm_type type);

/* Those that LIBSVM lacks. */
static inline bool type_is_added(csvm_type type)
{
    return type >= CSVM_CIRCULAR;
}

size_t output_count(csvm_type type, size_t classes);

/* Coefficients per support vector. */
size_t coefficient_count(csvm_type type, size_t classes);

#endif
