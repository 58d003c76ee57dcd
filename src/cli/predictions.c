#include "cli/predictions.h"

#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"

enum { MOST_BATCH_ROWS = 1 << 14, FEWEST_BATCH_ROWS = 64, BATCH_VALUES = 1 << 18 };
enum { PROBABILITY_DIGITS = 6, ALL_DIGITS = 17 };

static void separate(const struct predictions_file *file)
{
    csvm_output_text(file->program->output, file->separator);
}

static void write_class(const struct predictions_file *file, const char *prefix, double label)
{
    write_label(file->program, prefix, csvm_model_word(file->model, label), label);
}

static void add_cell(const struct predictions_file *file, const char *text)
{
    separate(file);
    csvm_output_text(file->program->output, text);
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

/* They are the code table's columns, the cosine and sine of each harmonic, or a point. */
static void name_circular_value(const struct predictions_file *file, size_t k)
{
    const char *type = csvm_type_name(csvm_model_type(file->model));
    size_t harmonic = k / 2 + 1;
    if (strcmp(type, "least_squares") == 0)
        write_label(file->program, k % 2 == 0 ? "cos" : "sin", NULL, (double)harmonic);
    else
        write_label(file->program, strcmp(type, "circular_br") == 0 ? "code" : "f", NULL,
                    (double)k + 1);
}

/* A type that LIBSVM has, and that has classes, compares them in pairs. */
static void name_values(const struct predictions_file *file)
{
    const csvm_model *model = file->outlooks->model;
    const double *labels = csvm_model_labels(model);
    for (size_t k = 0, first = 0, second = 1; k < csvm_model_outputs(model); k++) {
        separate(file);
        if (!labels) {
            csvm_output_text(file->program->output, "value");
        } else if (has_plane(model)) {
            name_circular_value(file, k);
        } else if (csvm_type_has(csvm_model_type(model), CSVM_IS_ADDED)) {
            write_class(file, reads_tables(model) ? "value_" : "", labels[k]);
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
        add_cell(file, "normal");
        add_cell(file, "outlier");
    }
    for (size_t c = 0; labels && c < csvm_model_classes(file->model); c++) {
        separate(file);
        write_class(file, reads_tables(file->model) ? "p_" : "", labels[c]);
    }
}

static void name_arcs(const struct predictions_file *file)
{
    for (size_t end = 0; end < 2 * file->wanted.written_arcs; end++) {
        add_cell(file, end % 2 == 0 ? "arc_first" : "arc_last");
        if (file->wanted.written_arcs > 1)
            write_label(file->program, "_", NULL, file->wanted.coverages[end / 2]);
    }
}

static const char *kept_name(const struct predictions_file *file, size_t which)
{
    return csvm_encoding_column(file->encoding, CSVM_SET_KEEP, which);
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
    name_arcs(file);
    if (wanted.probabilities)
        name_probabilities(file);
    if (wanted.values)
        name_values(file);
    for (size_t i = 0; i < file->kept_count; i++) {
        separate(file);
        write_kept_cell(file->program, kept_name(file, file->kept[i]));
    }
    csvm_output_text(output, file->outlooks->ahead ? ",ahead,valid_time" : "");
    csvm_output_text(output, file->kept_count > 0 ? ",gaps\n" : "\n");
}

void keep_key_columns(struct program *program, const csvm_model *model, csvm_encoding *encoding)
{
    for (size_t i = 0; csvm_model_key_column(model, i); i++)
        program_check(program, csvm_encoding_add(program->context, encoding, CSVM_SET_KEEP,
                                                 csvm_model_key_column(model, i), NULL));
}

/* The keys were asked for last, but come first. No column comes twice. */
static void order_kept(struct predictions_file *file)
{
    size_t keys = 0;
    size_t count = 0;
    while (csvm_model_key_column(file->model, keys))
        keys++;
    while (kept_name(file, count))
        count++;
    file->kept = program_allocate(file->program, count + 1, sizeof *file->kept);
    for (size_t i = 0; i < count; i++) {
        size_t which = (i + count - keys) % count;
        size_t at = 0;
        while (at < file->kept_count &&
               strcmp(kept_name(file, file->kept[at]), kept_name(file, which)) != 0)
            at++;
        if (at == file->kept_count)
            file->kept[file->kept_count++] = which;
        file->key_count = i < keys ? file->kept_count : file->key_count;
    }
}

void predictions_open(struct predictions_file *file, struct program *program,
                      const csvm_model *model, const csvm_encoding *encoding, struct wanted wanted,
                      const char *path)
{
    *file = (struct predictions_file){program,
                                      model,
                                      wanted,
                                      encoding,
                                      reads_tables(model) ? "," : " ",
                                      MOST_BATCH_ROWS,
                                      .horizons = csvm_model_horizons(model)};
    size_t extras = (wanted.values ? csvm_model_outputs(model) : 0) +
                    (wanted.probabilities || has_arcs(model) ? csvm_model_classes(model) : 0);
    if (extras * file->horizons * MOST_BATCH_ROWS > BATCH_VALUES)
        file->most_rows = BATCH_VALUES / extras / file->horizons + FEWEST_BATCH_ROWS;
    file->outlooks = program_allocate(program, file->horizons, sizeof *file->outlooks);
    file->predicted = program_allocate(program, file->horizons, sizeof *file->predicted);
    for (size_t h = 0; h < file->horizons; h++) {
        outlook_open(&file->outlooks[h], program, model, h, &file->wanted, file->most_rows);
        file->predicted[h] = file->outlooks[h].predicted;
    }
    order_kept(file);
    program_open_output(program, path);
    if (wanted.values || wanted.probabilities || wanted.written_arcs > 0 || reads_tables(model))
        write_header(file);
}

static void write_numbers(const struct predictions_file *file, const double *rows, size_t row,
                          size_t count, int digits)
{
    for (size_t k = 0; k < count; k++) {
        separate(file);
        csvm_output_rounded(file->program->output, rows[row * count + k], digits);
    }
}

static void write_prediction(const struct predictions_file *file, const struct outlook *outlook,
                             size_t row)
{
    csvm_output *output = file->program->output;
    const csvm_predictions *predicted = &outlook->predicted;
    if (is_regression(outlook->model))
        csvm_output_rounded(output, predicted->labels[row], ALL_DIGITS);
    else if (predicted->angles)
        csvm_output_number(output, predicted->angles[row]);
    else
        write_class(file, "", predicted->labels[row]);
    for (size_t end = 0; end < 2 * file->wanted.written_arcs; end++) {
        separate(file);
        write_class(file, "", outlook->arcs[end / 2][2 * row + end % 2]);
    }
    if (file->wanted.probabilities)
        write_numbers(file, predicted->probabilities, row, csvm_model_classes(outlook->model),
                      PROBABILITY_DIGITS);
    if (file->wanted.values)
        write_numbers(file, predicted->values, row, csvm_model_outputs(outlook->model), ALL_DIGITS);
}

static void write_row(const struct predictions_file *file, const struct outlook *outlook,
                      const csvm_data *batch, size_t row)
{
    write_prediction(file, outlook, row);
    for (size_t i = 0; i < file->kept_count; i++) {
        separate(file);
        write_kept_cell(file->program, csvm_data_kept(batch, row, file->kept[i]));
    }
    if (outlook->ahead) {
        add_cell(file, outlook->ahead);
        add_cell(file, csvm_data_valid_time(batch, row, outlook->horizon));
    }
    if (file->kept_count > 0)
        write_label(file->program, ",", NULL, csvm_data_gaps(batch)[row]);
    csvm_output_text(file->program->output, "\n");
}

void predictions_add(struct predictions_file *file, const csvm_data *batch)
{
    struct program *program = file->program;
    program_check(program,
                  csvm_predict_ahead(program->context, file->model, batch, file->predicted));
    for (size_t h = 0; h < file->horizons; h++)
        outlook_add(&file->outlooks[h], program, batch, file->horizons);
    for (size_t row = 0; row < csvm_data_rows(batch) && !csvm_data_is_repeat(batch); row++)
        for (size_t h = 0; h < file->horizons; h++)
            write_row(file, &file->outlooks[h], batch, row);
    program_check(program, csvm_output_flush(program->context, program->output));
}

void predictions_close(struct predictions_file *file)
{
    for (size_t h = 0; h < file->horizons; h++)
        outlook_close(&file->outlooks[h]);
    free(file->outlooks);
    free(file->predicted);
    free(file->kept);
}
