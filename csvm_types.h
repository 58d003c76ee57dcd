/* The handles, codes, plain structs and callbacks of csvm.h, which includes this. */
#ifndef CSVM_TYPES_H
#define CSVM_TYPES_H

#include <stddef.h>

typedef struct csvm_context csvm_context;
typedef struct csvm_data csvm_data;
typedef struct csvm_reader csvm_reader;
typedef struct csvm_output csvm_output;
typedef struct csvm_options csvm_options;
typedef struct csvm_ring csvm_ring;
typedef struct csvm_model csvm_model;
typedef struct csvm_scores csvm_scores;
typedef struct csvm_summary csvm_summary;
typedef struct csvm_grid csvm_grid;
typedef struct csvm_scaling csvm_scaling;

typedef enum csvm_status {
    CSVM_OK,
    CSVM_BAD_OPTION,
    CSVM_BAD_INPUT, /* the content of a file or array */
    CSVM_IO_ERROR,
    CSVM_NO_MEMORY,
    CSVM_CANCELLED
} csvm_status;

/* What a failure or a warning is about, more finely than its status says. */
typedef enum csvm_cause {
    CSVM_OTHER_CAUSE,
    CSVM_NOT_CONVERGED,
    CSVM_NO_MARGIN, /* nu-SVC found none */
    CSVM_NU_INFEASIBLE,
    CSVM_OVERFLOW,
    CSVM_UNSCALED,
    CSVM_ONE_CLASS_ONLY,
    CSVM_UNKNOWN_CLASS,
    CSVM_TOO_FEW_ROWS,
    CSVM_AMBIGUOUS, /* the input can be read in two ways */
    CSVM_VALUES_MISSING,
    CSVM_OUT_OF_RANGE,
    CSVM_LEFT_OUT /* a column is not used */
} csvm_cause;

/* The numbers are those of svm-train's -s and -t. */
typedef enum csvm_type {
    CSVM_C_SVC,
    CSVM_NU_SVC,
    CSVM_ONE_CLASS,
    CSVM_EPSILON_SVR,
    CSVM_NU_SVR,
    CSVM_CIRCULAR,
    CSVM_BINARY_RELEVANCE,
    CSVM_CIRCULAR_ADJACENT,
    CSVM_ONE_VS_ALL,
    CSVM_CIRCULAR_SVR,
    CSVM_LEAST_SQUARES
} csvm_type;

typedef enum csvm_kernel {
    CSVM_LINEAR,
    CSVM_POLYNOMIAL,
    CSVM_RBF,
    CSVM_SIGMOID,
    CSVM_PRECOMPUTED,
    CSVM_EXPONENTIAL,
    CSVM_LAPLACIAN
} csvm_kernel;

/* What a type or a kernel is like. Each is one bit. */
typedef enum csvm_trait {
    CSVM_USES_COST = 1,
    CSVM_USES_NU = 2,
    CSVM_USES_EPSILON = 4,
    CSVM_HAS_CLASSES = 8,
    CSVM_IS_REGRESSION = 16, /* it predicts a plain number */
    CSVM_IS_CIRCULAR = 32,   /* it needs a ring, whose places are its classes */
    CSVM_IS_ADDED = 64,      /* LIBSVM lacks this type or kernel */
    CSVM_USES_GAMMA = 128,
    CSVM_USES_DEGREE = 256,
    CSVM_USES_COEF0 = 512,
    CSVM_IS_PRECOMPUTED = 1024
} csvm_trait;

typedef enum csvm_option {
    CSVM_TYPE,        /* -s, a csvm_type: CSVM_C_SVC */
    CSVM_KERNEL,      /* -t, a csvm_kernel: CSVM_RBF */
    CSVM_DEGREE,      /* -d: 3 */
    CSVM_GAMMA,       /* -g: 0, which means 1 / (the largest feature index) */
    CSVM_COEF0,       /* -r: 0 */
    CSVM_COST,        /* -c: 1 */
    CSVM_NU,          /* -n: 0.5 */
    CSVM_EPSILON,     /* -p: 0.1 */
    CSVM_PROBABILITY, /* -b, 0 or 1: 0 */
    CSVM_CACHE_SIZE,  /* -m, in MiB for the whole call: 100 */
    CSVM_TOLERANCE,   /* -e: 0.001 */
    CSVM_SHRINKING,   /* -h, 0 or 1: 1 */
    CSVM_SCALE,       /* --scale, 0 or 1: 0 */
    CSVM_SEED,   /* --seed: 1, which gives LIBSVM's folds. Setting it asks for shuffled ones. */
    CSVM_FOLDS,  /* --folds, a csvm_folds: CSVM_USUAL_FOLDS */
    CSVM_PERIOD, /* --period: none */
    /* --sectors: the labels' own even grid, if it has up to 60 places; else the period, if that is
     * a whole number up to 60; else 16 */
    CSVM_SECTORS,
    CSVM_STEP_LIMIT, /* on each sub-problem's solver: 0, which means the solver's own */
    CSVM_WRAP,       /* --wrap, 0 or 1, says that every label is a real direction: 0 */
    /* --gap, between training and test rows, in seconds if they have times, else rows: 0 */
    CSVM_GAP,
    CSVM_WIDTH_ROUNDS, /* --widths, the rounds in which each feature's width is learned: 0 */
    /* --region, the most rows that least squares solves as one system: 0, which means 15,000 and,
     * for data with more rows than that, regions of 1,500 to 6,000 */
    CSVM_REGION_ROWS,
    CSVM_BUDGET,    /* --budget, the seconds that csvm_auto may take: 0, which means no limit */
    CSVM_AUTO_FOLDS /* -v, for csvm_auto: 5 */
} csvm_option;

/* Least squares can average up to this many fits, each with a kernel, a gamma and a C. */
enum { CSVM_LARGEST_BLEND = 4 };
typedef struct csvm_blend_part {
    csvm_kernel kernel;
    double gamma, cost;
} csvm_blend_part;

/* The usual folds are contiguous for a table or a circular type, and otherwise LIBSVM's shuffled
 * ones. Forward folds train on the past and test on what follows. Rows with times are cut by time,
 * unless they are shuffled and have no horizon. Otherwise a group's rows stay together. */
typedef enum csvm_folds {
    CSVM_USUAL_FOLDS,
    CSVM_BLOCKED_FOLDS,
    CSVM_SHUFFLED_FOLDS,
    CSVM_FORWARD_FOLDS
} csvm_folds;

enum { CSVM_SMALLEST_RING = 3, CSVM_LARGEST_RING = 1440 };

/* The words of "compass8", "compass16", "weekdays" or "months", in order. Some
 * have a second, long spelling. The period is 0 for a ring that has none. */
typedef struct csvm_preset {
    const char *name;
    size_t count;
    const char *const *words, *const *long_words;
    double period;
} csvm_preset;

/* What to predict for each row. Leave NULL what is not wanted. */
typedef struct csvm_predictions {
    double *labels; /* the class, or number; +1 or -1 for one-class */
    double *values; /* csvm_model_outputs() decision values */
    /* The direction of the row's point in the plane, or its sector's centre for a type that has no
     * plane: an angle if the ring has a period, else a fractional place. Needs a ring. */
    double *angles;
    /* That point's x and y, for a circular type. Place c owns the directions from 2 pi c / size. */
    double *points;
    /* csvm_model_classes() values, or P(normal) and P(outlier), from a calibrated model that is no
     * regression. For types 0 and 1, asking for them makes the label the most probable class. */
    double *probabilities;
    /* The first and last label, in ring order, of a run of classes that holds the truth with
     * probability `coverage`. Needs a calibrated model with a ring, of a type that LIBSVM lacks. */
    double *arcs;
    double coverage;
    /* A score for each of csvm_model_classes(), which is greatest for the label. One against one
     * gives the votes, plus a confidence between -1/3 and 1/3 that the label does not use. */
    double *class_scores;
} csvm_predictions;

/* A score that does not apply, or that no row has fed, is NaN. */
typedef enum csvm_score {
    CSVM_ROWS_SCORED,
    CSVM_ROWS_OFF_RING, /* not scored, since their labels are not on the ring */
    CSVM_ROWS_CORRECT,
    CSVM_ACCURACY,            /* percent */
    CSVM_CIRCULAR_MAE,        /* steps; needs a ring */
    CSVM_LARGE_ERRORS,        /* percent at the greatest distance; needs a ring */
    CSVM_ANGULAR_ERROR,       /* in the labels' unit; needs a period */
    CSVM_SQUARED_ERROR,       /* the mean; for a regression, which has no accuracy */
    CSVM_SQUARED_CORRELATION, /* likewise */
    CSVM_CIRCULAR_CRPS, /* in the labels' unit with a period, else in steps; needs probabilities */
    CSVM_ARC_COVERAGE,  /* the percentage of rows whose class is in their arc */
    CSVM_ARC_WIDTH      /* the mean, over whole classes, in the same unit as the CRPS */
} csvm_score;
enum { CSVM_LARGEST_SCORE = 31 };

enum { CSVM_AXIS_TYPE, CSVM_AXIS_COST, CSVM_AXIS_GAMMA, CSVM_AXIS_EPSILON, CSVM_AXES };

/* An axis with no values keeps that of the options, at position 0. */
typedef struct csvm_axis_values {
    const double *values;
    size_t count;
} csvm_axis_values;

typedef enum csvm_point_state {
    CSVM_POINT_PENDING,
    CSVM_POINT_DONE,
    CSVM_POINT_UNCONVERGED, /* it has a score, but some fold did not reach the tolerance */
    CSVM_POINT_FAILED       /* its numbers overflow */
} csvm_point_state;

/* A point of a grid with its result. Any rising function of C, such as its log, serves as C. */
typedef struct csvm_point {
    double values[CSVM_AXES];
    double score;
    csvm_point_state state;
} csvm_point;

/* Rows to train on and rows to test, numbered from 0. */
typedef struct csvm_split {
    const size_t *train, *test;
    size_t train_count, test_count;
} csvm_split;

/* Callbacks run only on the thread that called the library. */
typedef void csvm_text_callback(void *user, const char *text);
/* `done` rises from 0 to 1. A nonzero result cancels the call. */
typedef int csvm_progress_callback(void *user, double done);

/* Writes, in at most `size` bytes with the terminator, how the caller's users give an option.
 * `option` is svm-train's name for it without dashes, such as "period" or "c". `value` and the
 * `column` that it is for may be NULL. Unlike the other callbacks, it may run on any thread. */
typedef void csvm_speller(void *user, const char *option, const char *column, const char *value,
                          char *text, size_t size);

/* The library gives cells their meaning, and leaves splitting CSV to the caller; the callbacks are
 * libcsv's. A splitter gets whole rows, each ending in a newline, and may run on several threads at
 * once. It passes each cell unquoted, terminated and writable, and returns 0 unless it fails. */
typedef void csvm_cell_callback(void *text, size_t length, void *user);
typedef void csvm_row_callback(int last_byte, void *user);
typedef int csvm_splitter(const char *text, size_t length, char separator, csvm_cell_callback *cell,
                          csvm_row_callback *row, void *user);

/* Each text is the value of svm-train's option of that name, or NULL. An option that is repeated
 * has a line for each time. */
typedef struct csvm_table {
    csvm_splitter *split;
    const char *label, *features, *ignore, *angles, *missing;
    const char *weights, *groups; /* a column, or else a file */
    const char *ring;             /* of words; one of numbers goes in the options */
    int wraps;
} csvm_table;

#endif
