#include "cli/predictions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"

enum { MOST_BATCH_ROWS = 1 << 14, FEWEST_BATCH_ROWS = 64, BATCH_VALUES = 1 << 18 };
enum { PROBABILITY_DIGITS = 6, ALL_DIGITS = 17 };

bool is_regression(const csvm_model *model)
{
    return csvm_model_type(model) == CSVM_EPSILON_SVR || csvm_model_type(model) == CSVM_NU_SVR;
}

bool has_plane(const csvm_model *model)
{
    csvm_type type = csvm_model_type(model);
    return type >= CSVM_CIRCULAR && type != CSVM_ONE_VS_ALL;
}

bool reads_tables(const csvm_model *model)
{
    return csvm_model_column(model, 0) != NULL;
}

static void separate(const struct predictions_file *file)
{
    csvm_output_text(file->program->output, file->separator);
}

static void write_class(const struct predictions_file *file, const char *prefix, double label)
{
    write_label(file->program, prefix, csvm_model_word(file->model, label), label);
}

static void add_heading(const struct predictions_file *file, const char *heading)
{
    separate(file);
    csvm_output_text(file->program->output, heading);
}

/* "1v2", or with words "left v right". */
static void name_pair(const struct predictions_file *file, double first, double second)
{
    const char *word = csvm_model_word(file->model, first);
    const char *other = csvm_model_word(file->model, second);
    if (word && other) {
        char *prefix = program_allocate(file->program, strlen(word) + sizeof " v ", 1);
        memcpy(stpcpy(prefix, word), " v ", sizeof " v ");
        write_text_cell(file->program, prefix, other);
        free(prefix);
    } else {
        write_label(file->program, reads_tables(file->model) ? "value_" : "", NULL, first);
        write_label(file->program, "v", NULL, second);
    }
}

static void name_values(const struct predictions_file *file)
{
    const csvm_model *model = file->model;
    const double *labels = csvm_model_labels(model);
    csvm_type type = csvm_model_type(model);
    for (size_t k = 0, first = 0, second = 1; k < csvm_model_outputs(model); k++) {
        separate(file);
        if (!labels) {
            csvm_output_text(file->program->output, "value");
        } else if (type == CSVM_ONE_VS_ALL) {
            write_class(file, reads_tables(model) ? "value_" : "", labels[k]);
        } else if (has_plane(model)) {
            write_label(file->program, type == CSVM_BINARY_RELEVANCE ? "code" : "f", NULL,
                        (double)k + 1);
        } else {
            name_pair(file, labels[first], labels[second]);
            if (++second == csvm_model_classes(model))
                second = ++first + 1;
        }
    }
}

static void name_probabilities(const struct predictions_file *file)
{
    const double *labels = csvm_model_labels(file->model);
    if (!labels) {
        add_heading(file, "normal");
        add_heading(file, "outlier");
    }
    for (size_t c = 0; labels && c < csvm_model_classes(file->model); c++) {
        separate(file);
        write_class(file, reads_tables(file->model) ? "p_" : "", labels[c]);
    }
}

static void write_header(const struct predictions_file *file)
{
    struct wanted wanted = file->wanted;
    csvm_output *output = file->program->output;
    if (reads_tables(file->model))
        write_text_cell(file->program, PREDICTION_PREFIX, csvm_model_column(file->model, 0));
    else if (wanted.probabilities && csvm_model_labels(file->model))
        csvm_output_text(output, "labels");
    else
        csvm_output_text(output, wanted.angles ? "angle" : "label");
    if (wanted.coverage > 0) {
        add_heading(file, "arc_first");
        add_heading(file, "arc_last");
    }
    if (wanted.probabilities)
        name_probabilities(file);
    if (wanted.values)
        name_values(file);
    csvm_output_text(output, "\n");
}

/* NULL for none. */
static double *reserve(const struct predictions_file *file, size_t per_row)
{
    return per_row > 0 ? program_allocate(file->program, file->most_rows * per_row, sizeof(double))
                       : NULL;
}

void predictions_open(struct predictions_file *file, struct program *program,
                      const csvm_model *model, struct wanted wanted, const char *path)
{
    *file = (struct predictions_file){program, model, wanted, reads_tables(model) ? "," : " ",
                                      MOST_BATCH_ROWS};
    if (wanted.values || wanted.probabilities)
        file->extras = wanted.values ? csvm_model_outputs(model) : csvm_model_classes(model);
    if (file->extras * MOST_BATCH_ROWS > BATCH_VALUES)
        file->most_rows = BATCH_VALUES / file->extras + FEWEST_BATCH_ROWS;
    const csvm_ring *ring = csvm_model_ring(model);
    bool has_angles = ring && (wanted.angles || wanted.points || csvm_ring_period(ring) > 0);
    file->predicted =
        (csvm_predictions){.labels = reserve(file, 1),
                           .values = reserve(file, wanted.values ? file->extras : 0),
                           .angles = reserve(file, has_angles),
                           .points = reserve(file, wanted.points && has_plane(model) ? 2 : 0),
                           .probabilities = reserve(file, wanted.values ? 0 : file->extras),
                           .arcs = reserve(file, wanted.coverage > 0 ? 2 : 0),
                           .coverage = wanted.coverage};
    program_open_output(program, path);
    if (wanted.values || wanted.probabilities || wanted.coverage > 0 || reads_tables(model))
        write_header(file);
}

static void write_row(const struct predictions_file *file, size_t row)
{
    csvm_output *output = file->program->output;
    const csvm_predictions *predicted = &file->predicted;
    const double *extras = file->wanted.values ? predicted->values : predicted->probabilities;
    if (is_regression(file->model))
        csvm_output_rounded(output, predicted->labels[row], ALL_DIGITS);
    else if (file->wanted.angles && predicted->angles)
        csvm_output_number(output, predicted->angles[row]);
    else if (csvm_model_labels(file->model))
        write_class(file, "", predicted->labels[row]);
    else
        csvm_output_number(output, predicted->labels[row]);
    for (size_t end = 0; predicted->arcs && end < 2; end++) {
        separate(file);
        write_class(file, "", predicted->arcs[2 * row + end]);
    }
    for (size_t k = 0; k < file->extras; k++) {
        separate(file);
        csvm_output_rounded(output, extras[row * file->extras + k],
                            file->wanted.values ? ALL_DIGITS : PROBABILITY_DIGITS);
    }
    csvm_output_text(output, "\n");
}

void predictions_add(struct predictions_file *file, const csvm_data *batch, csvm_scores *scores)
{
    struct program *program = file->program;
    const csvm_predictions *predicted = &file->predicted;
    const double *truth = csvm_data_labels(batch);
    program_check(program, csvm_predict(program->context, file->model, batch, predicted));
    const double *angles = predicted->angles ? predicted->angles : predicted->labels;
    for (size_t row = 0; row < csvm_data_rows(batch); row++) {
        if (!isnan(truth[row]) || !reads_tables(file->model))
            csvm_scores_add(scores, 1, truth + row, predicted->labels + row, angles + row);
        write_row(file, row);
    }
    program_check(program, csvm_output_flush(program->context, program->output));
}

void predictions_commit(struct predictions_file *file)
{
    program_commit_output(file->program);
    free(file->predicted.labels);
    free(file->predicted.values);
    free(file->predicted.angles);
    free(file->predicted.points);
    free(file->predicted.probabilities);
    free(file->predicted.arcs);
}
