/* From one row's outputs to its class, its point and its probabilities. Each kind of output is a
 * row of functions. */
#ifndef MODEL_DECODER_H
#define MODEL_DECODER_H

#include "model/codes.h"
#include "model/types.h"

/* It owns nothing, so svm.c can make one from the fields of an svm_model. */
struct model_decoder {
    csvm_type type;
    size_t class_count;
    /* From -b 1, or NULL: LIBSVM's probA, probB and prob_density_marks. */
    double *sigmoid_a, *sigmoid_b, *density_marks;
    double *softmax, *arc_levels; /* likewise, for the types that LIBSVM lacks */
    /* For moments: their basis on the ring, and from -b 1 the parameters of their distribution. */
    double *basis, *density;
    bool takes_median; /* of that distribution, for its prediction */
};

/* What -b 1 fits. select/calibration.c has a row for each. */
enum calibration {
    BY_PAIR_SIGMOIDS,
    BY_DENSITY_MARKS,
    BY_LAPLACE_SCALE,
    BY_SOFTMAX,
    BY_PROJECTION,
    CALIBRATIONS
};

/* The numbers per class that `class_scores` may write. */
enum { SCORE_TERMS = 2 };

/* The values are finite. A function that makes no sense for the kind is NULL. */
struct output_kind {
    size_t (*count)(size_t classes);
    /* The class. For one-class, 0 is normal and 1 an outlier. */
    size_t (*decode)(const struct model_decoder *decoder, const double *values);
    struct plane_point (*point)(const struct model_decoder *decoder, const double *values);
    /* Each class's score, which is greatest for the decoded one; then each one's second term. */
    void (*class_scores)(const struct model_decoder *decoder, const double *values, double *terms);
    /* Writes one for each class, and returns the class that is then predicted. */
    size_t (*probabilities)(const struct model_decoder *decoder, const double *values,
                            double *scratch, double *probabilities);
    enum calibration calibration;
    /* The prediction as a fractional place, if that is not the direction of the point. */
    double (*place)(const struct model_decoder *decoder, const double *values);
};

extern const struct output_kind PAIR_VOTES;   /* one per pair of classes */
extern const struct output_kind NOVELTY;      /* one, above 0 for a normal row */
extern const struct output_kind PLAIN_NUMBER; /* one, which is the prediction */
extern const struct output_kind PLANE_POINT;  /* a point, whose sector is the class */
extern const struct output_kind CODE_COLUMNS; /* one per column of the code table */
extern const struct output_kind CLASS_VALUES; /* one per class; two classes need only the first */
extern const struct output_kind MOMENTS;      /* see moments.h */

static inline size_t decoder_outputs(const struct model_decoder *decoder)
{
    return output_count(decoder->type, decoder->class_count);
}

/* How many numbers of scratch space class scores need, and probabilities too if they are wanted. */
size_t decoder_scratch(const struct model_decoder *decoder, bool for_probabilities);

/* The position of the class; or, for a type without classes, the prediction. With `probabilities`,
 * it writes those too, and needs `scratch`. */
double decoder_predict(const struct model_decoder *decoder, const double *values, double *scratch,
                       double *probabilities);

bool are_finite(const double *values, size_t count);

/* The position of the greatest value, the first on a tie. */
size_t first_greatest(const double *values, size_t count);

/* For one against all: the value of a class, even where it has no output of its own. */
double class_value(const struct model_decoder *decoder, const double *values, size_t which);

#endif
