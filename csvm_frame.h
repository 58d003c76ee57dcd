/* Frames: named columns in memory, and the one encoder that makes rows of features from them and
 * from CSV files. The conventions are those of csvm.h, which includes this. */
#ifndef CSVM_FRAME_H
#define CSVM_FRAME_H

#include <stdint.h>

#include "csvm_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct csvm_frame csvm_frame;
typedef struct csvm_encoding csvm_encoding;
typedef struct csvm_baselines csvm_baselines;

/* ---- Frames ---------------------------------------------------------------------------------- */

csvm_status csvm_frame_new(csvm_context *context, size_t rows, csvm_frame **frame);
/* The array is borrowed until the frame is freed. NaN is a gap. */
csvm_status csvm_frame_add_numbers(csvm_context *context, csvm_frame *frame, const char *name,
                                   const double *numbers);
/* The same for seconds since 1970 in UTC. */
csvm_status csvm_frame_add_times(csvm_context *context, csvm_frame *frame, const char *name,
                                 const double *seconds);
/* Row i holds words[codes[i]], or a gap if its code is negative. All is copied. A word means what
 * it would in a CSV file, so it may be "12.5", "MM" or a time. */
csvm_status csvm_frame_add_words(csvm_context *context, csvm_frame *frame, const char *name,
                                 const int32_t *codes, const char *const *words, size_t count);
void csvm_frame_free(csvm_frame *frame);

/* ---- Settings for the encoder ---------------------------------------------------------------- */

/* Each takes a column, a value, or both, and adds to those of its kind that came before. */
typedef enum csvm_setting {
    CSVM_SET_LABEL,    /* --label: a column */
    CSVM_SET_FEATURES, /* --features: a column */
    CSVM_SET_IGNORE,   /* --ignore: a column */
    CSVM_SET_WORDS,    /* --words: a column of categories, even where they are numbers */
    CSVM_SET_REAL,     /* --real: a column in which no value is taken for a code or a slip */
    CSVM_SET_WEIGHTS,  /* --weights: a column */
    CSVM_SET_GROUPS,   /* --groups: a column */
    CSVM_SET_TIME,     /* --time: a column */
    CSVM_SET_BY,       /* --by: a column */
    CSVM_SET_KEEP,     /* --keep: a column, whose text csvm_data_kept gives */
    CSVM_SET_MISSING,  /* --missing: a column, or NULL for all, and one code */
    /* --angles: a column, and a period, a preset's name, or the next of its own words. */
    CSVM_SET_ANGLES,
    CSVM_SET_RING,        /* --ring: a preset's name, or the next of the label's own words */
    CSVM_SET_AHEAD,       /* --ahead: a time such as "6h", or a number of steps */
    CSVM_SET_LAGS,        /* --lags: likewise; "0" is none */
    CSVM_SET_TIME_FORMAT, /* --time-format: as strptime takes it */
    CSVM_SET_DECIMAL,     /* --decimal: "." or ",", in a file; the other then marks thousands */
    CSVM_SET_LATEST,      /* --latest: neither */
    CSVM_SET_LATE_LABELS  /* neither; see csvm_data_is_repeat */
} csvm_setting;

/* NULL if there is no memory. */
csvm_encoding *csvm_encoding_new(void);
void csvm_encoding_free(csvm_encoding *encoding);
/* The strings are copied. Give NULL for what the setting does not take. */
csvm_status csvm_encoding_add(csvm_context *context, csvm_encoding *encoding, csvm_setting setting,
                              const char *column, const char *value);
/* Adds what the text of the setting's option says, such as "a,b" or "dir=0,999". */
csvm_status csvm_encoding_parse(csvm_context *context, csvm_encoding *encoding,
                                csvm_setting setting, const char *text, csvm_splitter *split);
/* The column of each time that a setting was added, from 0. NULL past the last. */
const char *csvm_encoding_column(const csvm_encoding *encoding, csvm_setting setting, size_t which);

/* ---- Encoding -------------------------------------------------------------------------------- */

/* Makes rows to train on, and logs how the columns were understood. Rows with no label are left
 * out, and with a time the rest are in its order; csvm_data_line gives each one's row in the frame,
 * from 1. The options give any period, CSVM_WRAP and CSVM_SCALE, and are given any ring of words.
 */
csvm_status csvm_frame_encode(csvm_context *context, const csvm_frame *frame,
                              const csvm_encoding *encoding, csvm_options *options,
                              csvm_data **data);
/* The same for a file. Weights and groups that are no column are files. */
csvm_status csvm_file_encode(csvm_context *context, const char *path, csvm_splitter *split,
                             const csvm_encoding *encoding, csvm_options *options,
                             csvm_data **data);
/* Only the labels, one for each row and NaN for none, in data that has no features. For labels
 * that go with arrays: csvm_data_word gives their words. */
csvm_status csvm_frame_encode_labels(csvm_context *context, const csvm_frame *frame,
                                     const csvm_encoding *encoding, csvm_options *options,
                                     csvm_data **data);

/* Makes a row for each of the frame's, for a model that was trained on a frame or a table. Columns
 * are found by name, and the label may be absent. `encoding` may be NULL; its codes for a gap, kept
 * columns and CSVM_SET_LATEST count. */
csvm_status csvm_frame_encode_for(csvm_context *context, const csvm_frame *frame,
                                  const csvm_encoding *encoding, const csvm_model *model,
                                  csvm_data **data);
/* The same for the batches of a new reader, which the model and the encoding must outlive. */
csvm_status csvm_reader_encode_for(csvm_context *context, csvm_reader *reader, csvm_splitter *split,
                                   const csvm_encoding *encoding, const csvm_model *model);

/* Every row's csvm_data_line, or NULL for an array. */
const size_t *csvm_data_lines(const csvm_data *data);
/* By row: how many of its inputs were missing or far outside the training range. NULL unless the
 * data came from the encoder. */
const double *csvm_data_gaps(const csvm_data *data);
/* The text of a kept column, numbered as they were added. */
const char *csvm_data_kept(const csvm_data *data, size_t row, size_t which);

/* ---- Time series ----------------------------------------------------------------------------- */

/* With horizons, csvm_data_labels has one for each row and horizon, and NaN where it is not known.
 * These give by row the time, in seconds since 1970, and the label then; or NULL. */
const double *csvm_data_times(const csvm_data *data);
const double *csvm_data_present(const csvm_data *data);
/* In ISO 8601, with the row's own offset from UTC. Only for a reader's batches. */
const char *csvm_data_valid_time(const csvm_data *data, size_t row, size_t horizon);
/* A reader gives a row before its later labels have come. With CSVM_SET_LATE_LABELS it gives that
 * row again, to be scored, in a batch of repeats that has only the labels that were late. */
int csvm_data_is_repeat(const csvm_data *data);

/* A horizon as it was typed, or NULL past the last; and in seconds. */
const char *csvm_model_ahead(const csvm_model *model, size_t horizon);
double csvm_model_ahead_seconds(const csvm_model *model, size_t horizon);
/* The columns of a forecast's time, and then any that names its series. NULL past the last. */
const char *csvm_model_key_column(const csvm_model *model, size_t which);
/* That last one, or NULL. */
const char *csvm_model_series_column(const csvm_model *model);

/* Running scores of what a forecast has to beat: the present label, and the one constant that suits
 * the same rows best. They are NaN until a row has fed them. */
csvm_status csvm_baselines_new(csvm_context *context, const csvm_model *model,
                               csvm_baselines **baselines);
/* The angular error with a period, the circular MAE with a ring, else the squared error or
 * accuracy. */
csvm_score csvm_baselines_metric(const csvm_baselines *baselines);
/* That score for one answer, or NaN if it has none. */
double csvm_baselines_score_row(const csvm_baselines *baselines, double truth, double answer);
/* A row whose truth is NaN is left out. `present` may be NULL. */
void csvm_baselines_add(csvm_baselines *baselines, size_t rows, const double *truth,
                        const double *present);
double csvm_baselines_no_change(const csvm_baselines *baselines);
double csvm_baselines_best_constant(const csvm_baselines *baselines);
void csvm_baselines_free(csvm_baselines *baselines);

#ifdef __cplusplus
}
#endif

#endif
