/* The handles, codes and callbacks of csvm.h, which includes this. */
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
    CSVM_CIRCULAR_SVR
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
