/* csvm.h: data, readers and outputs. */
#include "api/export.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/arrays.h"
#include "frame/values.h"
#include "io/output.h"
#include "io/reader.h"
#include "io/row_syntax.h"
#include "io/side_files.h"
#include "table/files.h"

static const char OUTPUT_COMPLAINT[] = "can't open output file";

struct csvm_reader {
    struct source source;
    size_t labels_per_row;
    bool has_rows;
    struct test_table *table; /* NULL for LIBSVM's format */
    char path[];
};

csvm_status csvm_data_read(csvm_context *context, const char *path, csvm_data **data)
{
    context_begin(context);
    *data = read_data_file(context, path);
    return context->status;
}

csvm_status csvm_data_set_weights(csvm_context *context, csvm_data *data, const double *weights)
{
    context_begin(context);
    data_set_weights(context, data, weights);
    return context->status;
}

csvm_status csvm_data_set_groups(csvm_context *context, csvm_data *data, const double *groups)
{
    context_begin(context);
    data_set_numbered_groups(context, data, groups);
    return context->status;
}

csvm_status csvm_data_read_weights(csvm_context *context, csvm_data *data, const char *path)
{
    context_begin(context);
    read_weights(context, data, path);
    return context->status;
}

csvm_status csvm_data_read_groups(csvm_context *context, csvm_data *data, const char *path)
{
    context_begin(context);
    read_groups(context, data, path);
    return context->status;
}

csvm_status csvm_data_name_labels(csvm_context *context, csvm_data *data, const char *const *words,
                                  size_t count, double period)
{
    context_begin(context);
    data_name_labels(context, data, (struct words){(const char **)words, count}, period);
    return context->status;
}

const char *csvm_data_word(const csvm_data *data, double label)
{
    return data->columns ? column_word(&data->columns->label, label) : NULL;
}

double csvm_data_label_of_word(const csvm_data *data, const char *word)
{
    csvm_context context = {0};
    struct decoder decoder = {0};
    uint32_t found = NO_WORD;
    if (data->columns && decoder_open(&context, &decoder, &data->columns->label))
        found = lexicon_find(&context, &decoder.words, word);
    decoder_close(&decoder);
    return found < AMBIGUOUS ? column_value(&data->columns->label, found) : NAN;
}

size_t csvm_data_rows(const csvm_data *data)
{
    return data->count;
}

const double *csvm_data_labels(const csvm_data *data)
{
    return data->labels;
}

size_t csvm_data_line(const csvm_data *data, size_t row)
{
    return data_line(data, row);
}

void csvm_data_free(csvm_data *data)
{
    data_free(data);
}

csvm_status csvm_reader_open(csvm_context *context, const char *path, size_t labels_per_row,
                             csvm_reader **reader)
{
    context_begin(context);
    size_t path_size = strlen(path) + 1;
    *reader = allocate(context, 1, sizeof **reader + path_size);
    if (!*reader)
        return context->status;
    (*reader)->labels_per_row = labels_per_row;
    if (!source_open(context, &(*reader)->source, memcpy((*reader)->path, path, path_size),
                     "input")) {
        csvm_reader_close(*reader);
        *reader = NULL;
    }
    return context->status;
}

csvm_status csvm_reader_expect_table(csvm_context *context, csvm_reader *reader,
                                     const csvm_model *model, csvm_splitter *split)
{
    return csvm_reader_encode_for(context, reader, split, NULL, model);
}

csvm_status csvm_reader_encode_for(csvm_context *context, csvm_reader *reader, csvm_splitter *split,
                                   const csvm_encoding *encoding, const csvm_model *model)
{
    context_begin(context);
    if (reader->source.lines_taken > 0)
        context_record(context, CSVM_BAD_OPTION, "the reader has already been used");
    else
        reader->table = test_table_open(context, &reader->source, split, encoding, model);
    return context->status;
}

static csvm_data *next_sparse_batch(csvm_context *context, csvm_reader *reader, size_t most_rows)
{
    csvm_data *batch = data_new(context, reader->source.name, reader->labels_per_row);
    if (batch && read_batch(context, &reader->source, most_rows, batch) && batch->count > 0)
        return batch;
    data_free(batch);
    return NULL;
}

csvm_status csvm_reader_next(csvm_context *context, csvm_reader *reader, size_t most_rows,
                             csvm_data **batch)
{
    context_begin(context);
    *batch = reader->table ? test_table_next(context, reader->table, larger(most_rows, 1))
                           : next_sparse_batch(context, reader, larger(most_rows, 1));
    reader->has_rows |= *batch != NULL;
    if (!reader->has_rows)
        context_record(context, CSVM_BAD_INPUT, "%s: no rows", reader->source.name);
    return context->status;
}

void csvm_reader_close(csvm_reader *reader)
{
    if (!reader)
        return;
    test_table_close(reader->table);
    source_close(&reader->source);
    free(reader);
}

csvm_status csvm_output_check(csvm_context *context, const char *path)
{
    context_begin(context);
    output_check(context, path, OUTPUT_COMPLAINT);
    return context->status;
}

csvm_status csvm_output_open(csvm_context *context, const char *path, csvm_output **output)
{
    context_begin(context);
    *output = output_open(context, path, OUTPUT_COMPLAINT);
    return context->status;
}

void csvm_output_text(csvm_output *output, const char *text)
{
    text_add(&output->buffer, text);
}

void csvm_output_number(csvm_output *output, double value)
{
    text_add_number(&output->buffer, value);
}

void csvm_output_rounded(csvm_output *output, double value, int digits)
{
    text_add_rounded(&output->buffer, value,
                     digits >= 1 && digits < ALL_DIGITS ? digits : ALL_DIGITS);
}

void csvm_output_features(csvm_output *output, const csvm_data *data, size_t row)
{
    csvm_context context = {0};
    struct cursor cursor = {&context};
    struct view view = data_view(data);
    add_pairs(&output->buffer, view_row(&view, row, &cursor));
    output->buffer.failed |= !context_ok(&context);
    cursor_close(&cursor);
}

csvm_status csvm_output_flush(csvm_context *context, csvm_output *output)
{
    context_begin(context);
    output_flush(context, output, NULL);
    return context->status;
}

csvm_status csvm_output_commit(csvm_context *context, csvm_output *output)
{
    context_begin(context);
    output_commit(context, output);
    return context->status;
}

void csvm_output_close(csvm_output *output)
{
    output_close(output);
}
