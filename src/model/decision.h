/* The one form of every model. Support vectors come in groups, each with a dense block of
 * coefficients that feed some outputs; the outputs are then decoded into a class. */
#ifndef MODEL_DECISION_H
#define MODEL_DECISION_H

#include "model/codes.h"
#include "model/types.h"

/* It owns nothing, so svm.c can make one from the fields of an svm_model. */
struct decision {
    csvm_type type;
    size_t class_count, support_count;
    int *class_support;    /* PAIRS only: how many support vectors each class has, in turn */
    double **coefficients; /* [column][support vector] */
    double *rho;           /* taken from each output */
    /* From -b 1, or NULL: LIBSVM's probA, probB and prob_density_marks. */
    double *sigmoid_a, *sigmoid_b, *density_marks;
    double *softmax, *arc_levels; /* likewise, for types 5 to 9 */
};

/* One group per class for PAIRS, and otherwise one in all. */
size_t decision_groups(const struct decision *decision);
size_t decision_group_size(const struct decision *decision, size_t group);

/* Pairs run (0,1), (0,2) ... (1,2) ... The two classes may be given either way round. */
size_t pair_output(size_t classes, size_t one, size_t other);

/* The output that a column of a group's coefficients feeds. */
size_t decision_output(const struct decision *decision, size_t group, size_t column);

/* The outputs for one row, from its kernel value with each support vector. */
void decision_combine(const struct decision *decision, const double *kernel_values, double *values);

/* The position of the greatest value, the first on a tie. */
size_t first_greatest(const double *values, size_t count);

/* The class that finite outputs stand for. For one-class, 0 is normal and 1 an outlier. */
size_t decision_class(const struct decision *decision, const double *values);

/* For one against one: each class's votes, plus the sum of its values squeezed into (-1/3, 1/3), as
 * scikit-learn has it. `sums` is scratch space for a number per class. */
void decision_vote_scores(const struct decision *decision, const double *values, double *sums,
                          double *scores);

/* For one against all: the value of a class, even where it has no output of its own. */
double decision_class_value(const struct decision *decision, const double *values, size_t which);

/* The prediction of a type that has no classes. */
double decision_classless(const struct decision *decision, const double *values);

/* For a circular type: the outputs' point in the plane, and its direction as a fractional place. */
struct plane_point decision_point(const struct decision *decision, const double *values);
double decision_place(const struct decision *decision, const double *values);

#endif
