/* What each svm_type is called, and the shape of its model. */
#ifndef MODEL_TYPES_H
#define MODEL_TYPES_H

#include <stdbool.h>
#include <stddef.h>

#include "csvm_types.h"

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

/* How a type's problems are posed. learn/learner.c has a row for each. */
enum trainer { BINARY_PROBLEMS, PROBLEMS_ON_ALL_ROWS, ALL_LINES, ADJACENT_LINES, TRAINERS };

enum trainer trainer_of(csvm_type type);

/* As in model files. NULL for a number that is no type. */
const char *type_name(int type);

enum outputs outputs_of(csvm_type type);

/* Whether it has all of these traits. */
bool type_has(csvm_type type, unsigned traits);

size_t output_count(csvm_type type, size_t classes);

/* Coefficients per support vector. */
size_t coefficient_count(csvm_type type, size_t classes);

#endif
