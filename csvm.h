/* circsvm: support vector machines for labels on a ring. This is the full API; svm.h is LIBSVM's.
 *
 * A call that can fail takes a context, returns a status and leaves the reason in the context.
 * A context, reader, output or score belongs to one thread at a time. Data, options, rings and
 * models may be read by many threads at once. Every *_free and *_close accepts NULL. */
#ifndef CSVM_H
#define CSVM_H

#include <stddef.h>
#include <stdint.h>

#include "csvm_types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CSVM_VERSION "0.2.0"

/* ---- Context: threads, callbacks and the last failure ---------------------------------------- */

/* NULL if there is no memory. A new context is silent and uses every core available. */
csvm_context *csvm_context_new(void);
void csvm_context_free(csvm_context *context);
/* Why the last call failed, on one line with no newline. */
const char *csvm_context_message(const csvm_context *context);
/* The cause of that failure, and the option or column that it concerns, or "". Within the callback
 * for warnings, these two describe the warning. */
csvm_cause csvm_context_cause(const csvm_context *context);
const char *csvm_context_subject(const csvm_context *context);
/* Messages name options as svm-train does, unless there is a speller. */
void csvm_context_set_speller(csvm_context *context, csvm_speller *speller, void *user);

/* Bounds the default count of threads of contexts that are made afterwards; 0 lifts the bound. */
void csvm_set_thread_limit(int threads);
/* The count that a new context would use. */
int csvm_thread_limit(void);
/* 0 restores the default. Results do not depend on the count. */
void csvm_context_set_threads(csvm_context *context, int threads);
int csvm_context_threads(csvm_context *context);
/* The log and the warnings come as whole lines, newlines included. */
void csvm_context_set_log(csvm_context *context, csvm_text_callback *log, void *user);
void csvm_context_set_warnings(csvm_context *context, csvm_text_callback *warn, void *user);
void csvm_context_set_progress(csvm_context *context, csvm_progress_callback *progress, void *user);
/* For a callback that is slow to call: at most once in this time. The default is 0. */
void csvm_context_set_progress_interval(csvm_context *context, double seconds);

/* ---- Data ------------------------------------------------------------------------------------ */

/* Arrays are copied, and column j becomes feature j + 1. `labels` may be NULL for prediction. */
csvm_status csvm_data_from_dense(csvm_context *context, size_t rows, size_t columns,
                                 const double *values, const double *labels, csvm_data **data);
/* Prediction on these uses single precision too, for each row where that should move no decision
 * value by more than 1e-3. */
csvm_status csvm_data_from_floats(csvm_context *context, size_t rows, size_t columns,
                                  const float *values, const double *labels, csvm_data **data);
/* Compressed sparse rows: row i is entries starts[i] to starts[i + 1] - 1, in rising columns.
 * Zeros that are listed are kept, as the precomputed kernel needs, with its serials in column 0. */
csvm_status csvm_data_from_sparse(csvm_context *context, size_t rows, const size_t *starts,
                                  const int *columns, const double *values, const double *labels,
                                  csvm_data **data);
/* An array that is read where it lies. It must not change or go before the data does. */
typedef struct csvm_array {
    size_t rows, columns;
    const double *doubles; /* row after row; give either these or the floats */
    const float *floats;
    /* For compressed sparse rows, as above; NULL for a dense array. */
    const size_t *starts;
    const int *indices;
    /* Nonzero for a dense precomputed kernel: a column for each training row, and no serials. */
    int is_kernel;
} csvm_array;
/* The labels are copied, and may be NULL. A model never refers to the array. */
csvm_status csvm_data_borrow(csvm_context *context, const csvm_array *array, const double *labels,
                             csvm_data **data);
/* Reads a file in LIBSVM's format. Wherever a path is taken, "-" is standard input or output. */
csvm_status csvm_data_read(csvm_context *context, const char *path, csvm_data **data);
/* One weight per row, which multiplies C, and counts in calibration and in held-out scores. A row
 * of weight 0 is as good as absent, and so is one of a class of weight 0. */
csvm_status csvm_data_set_weights(csvm_context *context, csvm_data *data, const double *weights);
/* One number per row. Cross-validation keeps the rows of each number in one fold. */
csvm_status csvm_data_set_groups(csvm_context *context, csvm_data *data, const double *groups);
/* The same from files with one line per row. A group's line is its name, which may be any text. */
csvm_status csvm_data_read_weights(csvm_context *context, csvm_data *data, const char *path);
csvm_status csvm_data_read_groups(csvm_context *context, csvm_data *data, const char *path);
/* The splits that cross-validation and grids then use, whatever count of folds they are given. They
 * are copied. A row may be tested in any number of them. A count of 0 brings the folds back. */
csvm_status csvm_data_set_splits(csvm_context *context, csvm_data *data, const csvm_split *splits,
                                 size_t count);
/* Says that label i stands for word i; or, with a period, that the angle i * period / count does.
 * The model keeps the words. For a circular type, give the ring as numbers too. */
csvm_status csvm_data_name_labels(csvm_context *context, csvm_data *data, const char *const *words,
                                  size_t count, double period);
size_t csvm_data_rows(const csvm_data *data);
const double *csvm_data_labels(const csvm_data *data);
/* The row's line in its file, for messages. */
size_t csvm_data_line(const csvm_data *data, size_t row);
void csvm_data_free(csvm_data *data);

/* Reads a file in batches. Each row starts with `labels_per_row` numbers: 1 for a data file. */
csvm_status csvm_reader_open(csvm_context *context, const char *path, size_t labels_per_row,
                             csvm_reader **reader);
/* Gives up to `most_rows` rows, or NULL at the end. It waits for a pipe only if no row is ready.
 * A file with no rows at all is an error. After a faulty line, reading goes on past its batch. */
csvm_status csvm_reader_next(csvm_context *context, csvm_reader *reader, size_t most_rows,
                             csvm_data **batch);
void csvm_reader_close(csvm_reader *reader);

/* ---- Output: a file is replaced whole wherever it can be ------------------------------------- */

/* Fails if opening would, but changes nothing: for use before a long job. */
csvm_status csvm_output_check(csvm_context *context, const char *path);
csvm_status csvm_output_open(csvm_context *context, const char *path, csvm_output **output);
/* The writing calls only buffer. Their failures are reported by the next flush or commit. */
void csvm_output_text(csvm_output *output, const char *text);
/* With enough digits to be read back exactly, and a decimal point in every locale. */
void csvm_output_number(csvm_output *output, double value);
/* As "%.*g" would write it, for 1 to 17 digits. */
void csvm_output_rounded(csvm_output *output, double value, int digits);
/* " index:value" for each feature of a row. */
void csvm_output_features(csvm_output *output, const csvm_data *data, size_t row);
csvm_status csvm_output_flush(csvm_context *context, csvm_output *output);
/* Puts the file in place. Closing without this leaves the old file as it was. */
csvm_status csvm_output_commit(csvm_context *context, csvm_output *output);
void csvm_output_close(csvm_output *output);

/* ---- Options --------------------------------------------------------------------------------- */

/* As in model files; NULL for a number that is no type or kernel, and such a one has no traits. */
const char *csvm_type_name(int type);
const char *csvm_kernel_name(int kernel);
int csvm_type_has(int type, csvm_trait trait);
int csvm_kernel_has(int kernel, csvm_trait trait);

/* NULL if there is no memory. csvm_types.h lists the defaults. */
csvm_options *csvm_options_new(void);
void csvm_options_free(csvm_options *options);
csvm_status csvm_options_set(csvm_context *context, csvm_options *options, csvm_option option,
                             double value);
/* The present value; NaN for a number that is no option. */
double csvm_options_get(const csvm_options *options, csvm_option option);
/* The labels in ring order, as --ring takes them: "3,1,4,2" or "1..12". */
csvm_status csvm_options_set_ring(csvm_context *context, csvm_options *options, const char *labels);
/* The same with a ring from elsewhere, in place of any list, period and sectors. */
void csvm_options_copy_ring(csvm_options *options, const csvm_ring *ring);
/* Multiplies C for the rows of one class. Repeats multiply. */
csvm_status csvm_options_weigh_class(csvm_context *context, csvm_options *options, double label,
                                     double weight);

/* ---- Tables ---------------------------------------------------------------------------------- */

/* Reads a table to train on, and logs how it was understood. The options give any period, and are
 * given any ring of words. */
csvm_status csvm_data_read_table(csvm_context *context, const char *path, const csvm_table *table,
                                 csvm_options *options, csvm_data **data);
/* The word that a label stands for, or NULL if the labels are plain numbers; and the reverse, in
 * any letter case, which gives NaN for a word that is no label. */
const char *csvm_data_word(const csvm_data *data, double label);
double csvm_data_label_of_word(const csvm_data *data, const char *word);

/* Makes a new reader take its file as a table with the columns of `model`, which must outlive it.
 * Rows with no label get NaN. What was missing or unknown is counted in warnings at the end. */
csvm_status csvm_reader_expect_table(csvm_context *context, csvm_reader *reader,
                                     const csvm_model *model, csvm_splitter *split);

/* ---- The ring and its code table ------------------------------------------------------------- */

/* The ring that training on `data` would use. `data` may be NULL if the options give a ring. */
csvm_status csvm_ring_new(csvm_context *context, const csvm_options *options, const csvm_data *data,
                          csvm_ring **ring);
void csvm_ring_free(csvm_ring *ring);
int csvm_ring_size(const csvm_ring *ring);
/* 0 if the ring has none. */
double csvm_ring_period(const csvm_ring *ring);
/* Places run from 0 to size - 1. A label that is not on the ring has place -1. */
int csvm_ring_place(const csvm_ring *ring, double label);
double csvm_ring_label(const csvm_ring *ring, int place);

/* NULL for a name that is no preset. */
const csvm_preset *csvm_preset_named(const char *name);

/* The steps between two places: the loss matrix. */
int csvm_ring_distance(int size, int place, int other);
int csvm_code_columns(int size);
/* -1, +1, or 0 where the place sits out. Columns count from 0. */
int csvm_code(int size, int place, int column);
/* The place whose code best matches one decision value per column, the first on a tie. */
int csvm_code_decode(int size, const double *values);

/* ---- Training and models --------------------------------------------------------------------- */

/* The model does not refer to `data` or `options` afterwards. */
csvm_status csvm_train(csvm_context *context, const csvm_data *data, const csvm_options *options,
                       csvm_model **model);
csvm_status csvm_model_save(csvm_context *context, const csvm_model *model, const char *path);
/* Fails if the path cannot be saved to, but changes nothing: for use before a long training. */
csvm_status csvm_model_check_path(csvm_context *context, const char *path);
csvm_status csvm_model_load(csvm_context *context, const char *path, csvm_model **model);
/* The text of the model file. Release it with csvm_text_free, which is the library's own free(). */
csvm_status csvm_model_to_text(csvm_context *context, const csvm_model *model, char **text);
void csvm_text_free(char *text);
csvm_status csvm_model_from_text(csvm_context *context, const char *text, csvm_model **model);
void csvm_model_free(csvm_model *model);

csvm_type csvm_model_type(const csvm_model *model);
/* As in LIBSVM, a regression or one-class model has 2 classes, and NULL for their labels. */
size_t csvm_model_classes(const csvm_model *model);
const double *csvm_model_labels(const csvm_model *model);
size_t csvm_model_support_vectors(const csvm_model *model);
/* Decision values per row. */
size_t csvm_model_outputs(const csvm_model *model);
/* Whether the model was trained with CSVM_PROBABILITY. */
int csvm_model_is_calibrated(const csvm_model *model);
/* The scale of a calibrated regression's Laplace errors, or else 0. */
double csvm_model_laplace_scale(const csvm_model *model);
/* NULL if the model has no ring. It belongs to the model. */
const csvm_ring *csvm_model_ring(const csvm_model *model);

/* The word that a label stands for, or NULL if the model's labels are plain numbers. */
const char *csvm_model_word(const csvm_model *model, double label);
/* The columns of a model that was trained on a table: 0 is the label, and then come the features.
 * NULL past the last, and for any other model. */
const char *csvm_model_column(const csvm_model *model, size_t column);

/* A model's numbers, laid out as LIBSVM's are. They belong to the model. If it is the mean of
 * several kernel expansions, these and the support vectors below are those of the first. */
typedef struct csvm_model_parts {
    csvm_kernel kernel;
    int degree;
    double gamma, coef0;
    size_t columns;                      /* of coefficients */
    const double *const *coefficients;   /* [column][support vector] */
    const double *rho;                   /* by output, from which it is taken */
    const double *sigmoid_a, *sigmoid_b; /* LIBSVM's probA and probB, or NULL */
    const int *class_support;            /* support vectors by class, for one against one */
    const uint32_t *support_rows;        /* their training rows, from 0; NULL if it was loaded */
    const size_t *steps;                 /* of the solver, by sub-problem; NULL if it was loaded */
    size_t sub_problems;
} csvm_model_parts;
void csvm_model_view(const csvm_model *model, csvm_model_parts *parts);
/* The support vectors, after any scaling, as csvm_data_from_sparse takes rows. Returns the number
 * of values, and only counts them if `starts` is NULL. */
size_t csvm_model_copy_support(const csvm_model *model, size_t *starts, int *columns,
                               double *values);

/* No result depends on the other rows. */
csvm_status csvm_predict(csvm_context *context, const csvm_model *model, const csvm_data *data,
                         const csvm_predictions *predictions);

/* ---- Scores and cross-validation ------------------------------------------------------------- */

/* Running scores for the predictions of `model`. */
csvm_status csvm_scores_new(csvm_context *context, const csvm_model *model, csvm_scores **scores);
/* The same for predictions from anywhere. */
csvm_status csvm_scores_for_ring(csvm_context *context, const csvm_ring *ring,
                                 csvm_scores **scores);
/* `labels` and `angles` come from csvm_predict. With NULL for `angles`, sector centres count. */
void csvm_scores_add(csvm_scores *scores, size_t rows, const double *truth, const double *labels,
                     const double *angles);
/* The same with row weights, which may be NULL. The predictions' probabilities, if it has them,
 * feed the CRPS, and its arcs the scores of arcs. Without a model, probabilities are in ring order.
 */
void csvm_scores_add_predictions(csvm_scores *scores, size_t rows, const double *truth,
                                 const double *weights, const csvm_predictions *predictions);
double csvm_scores_get(const csvm_scores *scores, csvm_score score);
void csvm_scores_free(csvm_scores *scores);
/* "circular-mae" and the like, for a score that a grid can take as its metric; else NULL. Scores
 * are numbered from 0, and none is above CSVM_LARGEST_SCORE. */
const char *csvm_score_name(csvm_score score);
/* Whether lower is better. */
int csvm_score_is_error(csvm_score score);

/* Shuffled folds are those that LIBSVM's svm-train draws on glibc. `labels` gets each row's
 * held-out prediction, or NaN if no fold tests it, and `scores` a new object; either may be NULL.
 */
csvm_status csvm_cross_validate(csvm_context *context, const csvm_data *data,
                                const csvm_options *options, size_t folds, double *labels,
                                csvm_scores **scores);

/* ---- Grid search ----------------------------------------------------------------------------- */

/* Writes the first, the last and the step of the exponents of 2 that an axis has by default, or
 * returns 0 if it has none. */
int csvm_grid_usual_exponents(int axis, double range[3]);
/* Whether `point` takes the place of the best so far. A point that is done beats one that did not
 * converge, which beats one that is pending or failed. On a tie the best stays, unless the two
 * differ only in that the point's C is smaller. */
int csvm_point_beats(csvm_score metric, const csvm_point *point, const csvm_point *best);

/* Checks everything and cuts the folds, which all points share, but trains nothing. The grid keeps
 * `context` and `data`, and is used with that context only. A point is a position on each axis. */
csvm_status csvm_grid_new(csvm_context *context, const csvm_data *data, const csvm_options *options,
                          size_t folds, const csvm_axis_values axes[CSVM_AXES], csvm_grid **grid);
void csvm_grid_free(csvm_grid *grid);
/* NULL if it has none. If any of its types is circular, they all use this ring. */
const csvm_ring *csvm_grid_ring(const csvm_grid *grid);
/* Equal for two grids only if a point of one type would have the same scores in both. It leaves out
 * the types, the metric and the axes' values, and whatever changes only the speed. */
uint64_t csvm_grid_fingerprint(const csvm_grid *grid);
/* At first the angular error with a period, the circular MAE with a ring, and otherwise the
 * accuracy or the squared error. For all but accuracy, lower is better. */
csvm_score csvm_grid_metric(const csvm_grid *grid);
csvm_status csvm_grid_set_metric(csvm_context *context, csvm_grid *grid, csvm_score metric);

/* The work comes in chains, each of which runs through every C for one fold. A point needs as many
 * chains as there are folds, from its first on. Their order, and who runs them, does not change a
 * score.
 */
size_t csvm_grid_chains(const csvm_grid *grid);
size_t csvm_grid_folds(const csvm_grid *grid);
size_t csvm_grid_first_chain(const csvm_grid *grid, const size_t point[CSVM_AXES]);
csvm_status csvm_grid_run(csvm_context *context, csvm_grid *grid, const size_t *chains,
                          size_t count);

/* These may also be called from the progress callback, while the grid runs. */
size_t csvm_grid_chains_done(const csvm_grid *grid);
csvm_point_state csvm_grid_score(const csvm_grid *grid, const size_t point[CSVM_AXES],
                                 double *score);
/* The best point by csvm_point_beats, with the last axis varying fastest. Returns its state. */
csvm_point_state csvm_grid_best(const csvm_grid *grid, size_t point[CSVM_AXES]);
/* A finished chain as csvm_grid_result_size() doubles, for an equal grid in another process. */
size_t csvm_grid_result_size(const csvm_grid *grid);
void csvm_grid_export(const csvm_grid *grid, size_t chain, double *result);
void csvm_grid_import(csvm_grid *grid, size_t chain, const double *result);

/* ---- Scaling each feature to a range, as svm-scale does -------------------------------------- */

/* Features will go to [lower, upper], and labels stay as they are unless limits are set for them.
 */
csvm_status csvm_scaling_new(csvm_context *context, double lower, double upper,
                             csvm_scaling **scaling);
csvm_status csvm_scaling_set_label_limits(csvm_context *context, csvm_scaling *scaling,
                                          double lower, double upper);
/* Takes the limits and ranges of a range file, in place of those of the data. */
csvm_status csvm_scaling_load(csvm_context *context, csvm_scaling *scaling, const char *path);
/* Show it every batch of the data, and then settle it, once. */
csvm_status csvm_scaling_observe(csvm_context *context, csvm_scaling *scaling,
                                 const csvm_data *batch);
csvm_status csvm_scaling_settle(csvm_context *context, csvm_scaling *scaling);
/* These two need a settled scaling. They write a range file, and scaled rows. */
csvm_status csvm_scaling_write_ranges(csvm_context *context, const csvm_scaling *scaling,
                                      csvm_output *output);
csvm_status csvm_scaling_write_rows(csvm_context *context, csvm_scaling *scaling,
                                    const csvm_data *batch, csvm_output *output);
void csvm_scaling_free(csvm_scaling *scaling);

#ifdef __cplusplus
}
#endif

#include "csvm_auto.h"
#include "csvm_frame.h"

#endif
