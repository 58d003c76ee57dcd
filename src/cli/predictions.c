#include "cli/predictions.h"

#include <stdlib.h>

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

static void write_name(csvm_output *output, const char *prefix, double number)
{
    csvm_output_text(output, prefix);
    csvm_output_number(output, number);
}

static void name_values(csvm_output *output, const csvm_model *model)
{
    const double *labels = csvm_model_labels(model);
    csvm_type type = csvm_model_type(model);
    for (size_t k = 0, first = 0, second = 1; k < csvm_model_outputs(model); k++) {
        if (!labels) {
            csvm_output_text(output, " value");
        } else if (type == CSVM_ONE_VS_ALL) {
            write_name(output, " ", labels[k]);
        } else if (has_plane(model)) {
            write_name(output, type == CSVM_BINARY_RELEVANCE ? " code" : " f", (double)k + 1);
        } else {
            write_name(output, " ", labels[first]);
            write_name(output, "v", labels[second]);
            if (++second == csvm_model_classes(model))
                second = ++first + 1;
        }
    }
}

static void write_header(csvm_output *output, const csvm_model *model, struct wanted wanted)
{
    const double *labels = csvm_model_labels(model);
    if (wanted.probabilities) {
        csvm_output_text(output, labels ? "labels" : "label normal outlier");
        for (size_t c = 0; labels && c < csvm_model_classes(model); c++)
            write_name(output, " ", labels[c]);
    } else {
        csvm_output_text(output, wanted.angles ? "angle" : "label");
        name_values(output, model);
    }
    csvm_output_text(output, "\n");
}

void predictions_open(struct predictions_file *file, struct program *program,
                      const csvm_model *model, struct wanted wanted, const char *path)
{
    *file = (struct predictions_file){program, model, wanted, .most_rows = MOST_BATCH_ROWS};
    program_open_output(program, path);
    if (wanted.values || wanted.probabilities) {
        file->columns = wanted.values ? csvm_model_outputs(model) : csvm_model_classes(model);
        if (file->columns * MOST_BATCH_ROWS > BATCH_VALUES)
            file->most_rows = BATCH_VALUES / file->columns + FEWEST_BATCH_ROWS;
        file->extras = program_allocate(program, file->most_rows * file->columns, sizeof(double));
        write_header(program->output, model, wanted);
    }
    const csvm_ring *ring = csvm_model_ring(model);
    file->labels = program_allocate(program, file->most_rows, sizeof(double));
    if (has_plane(model) && (wanted.angles || csvm_ring_period(ring) > 0))
        file->angles = program_allocate(program, file->most_rows, sizeof(double));
}

static void write_row(const struct predictions_file *file, size_t row)
{
    csvm_output *output = file->program->output;
    if (is_regression(file->model))
        csvm_output_rounded(output, file->labels[row], ALL_DIGITS);
    else
        csvm_output_number(output, file->wanted.angles ? file->angles[row] : file->labels[row]);
    for (size_t k = 0; k < file->columns; k++) {
        csvm_output_text(output, " ");
        csvm_output_rounded(output, file->extras[row * file->columns + k],
                            file->wanted.values ? ALL_DIGITS : PROBABILITY_DIGITS);
    }
    csvm_output_text(output, "\n");
}

void predictions_add(struct predictions_file *file, const csvm_data *batch, csvm_scores *scores)
{
    struct program *program = file->program;
    csvm_context *context = program->context;
    csvm_predictions to = {.labels = file->labels, .angles = file->angles};
    *(file->wanted.probabilities ? &to.probabilities : &to.values) = file->extras;
    program_check(program, csvm_predict(context, file->model, batch, &to));
    size_t rows = csvm_data_rows(batch);
    csvm_scores_add(scores, rows, csvm_data_labels(batch), file->labels, file->angles);
    for (size_t row = 0; row < rows; row++)
        write_row(file, row);
    program_check(program, csvm_output_flush(context, program->output));
}

void predictions_commit(struct predictions_file *file)
{
    program_commit_output(file->program);
    free(file->labels);
    free(file->angles);
    free(file->extras);
}
