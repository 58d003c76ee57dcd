#include "io/scaling_files.h"

#include "base/number.h"
#include "io/row_syntax.h"

enum { FEATURE_DIGITS = 6 };

struct range_file {
    csvm_context *context;
    struct source source;
    struct line line;
};

static bool refuse(const struct range_file *file, const char *cause)
{
    return fail_at_word(file->context, file->source.name, file->line, file->line.end, cause);
}

static bool need_line(struct range_file *file)
{
    return next_row_line(file->context, &file->source, &file->line) ||
           fail_at_line(file->context, file->source.name, file->source.lines_taken + 1,
                        "the range file ends too soon");
}

static bool is_heading(struct line line, char letter)
{
    line.start = skip_blanks(line.start);
    return *line.start++ == letter && !line_has_row(line);
}

/* The present line must be just `count` finite numbers. */
static bool take_numbers(const struct range_file *file, double *numbers, size_t count)
{
    struct line rest = file->line;
    for (size_t i = 0; i < count; i++) {
        const char *word = skip_blanks(rest.start);
        rest.start = parse_number(word, &numbers[i]);
        if (rest.start == word || rest.start != word_end(word) || !isfinite(numbers[i]))
            return fail_at_word(file->context, file->source.name, file->line, word,
                                "a finite number is needed here");
    }
    return !line_has_row(rest) || refuse(file, "too many words");
}

static bool take_interval(struct range_file *file, struct interval *interval)
{
    double ends[2];
    if (!need_line(file) || !take_numbers(file, ends, 2))
        return false;
    *interval = (struct interval){ends[0], ends[1]};
    return ends[0] <= ends[1] || refuse(file, "the lower end is above the upper");
}

static bool take_limits(struct range_file *file, struct interval *limits)
{
    return take_interval(file, limits) &&
           (limits_are_sound(*limits) || refuse(file, "the lower limit must be below the upper"));
}

static bool take_feature(const struct range_file *file, struct feature_map *ranges)
{
    double numbers[3];
    if (!take_numbers(file, numbers, 3))
        return false;
    if (!is_whole(numbers[0], 0, INT_MAX))
        return refuse(file, "the index is not a whole number, 0 or more");
    int index = (int)numbers[0];
    if (feature_map_cell(ranges, index)->key)
        return refuse(file, "the index is repeated");
    if (numbers[1] > numbers[2])
        return refuse(file, "the lower end is above the upper");
    return numbers[1] == numbers[2] || /* a constant, which is dropped */
           (feature_map_observe(file->context, ranges, index, numbers[1]) &&
            feature_map_observe(file->context, ranges, index, numbers[2]));
}

static bool read_ranges(struct range_file *file, csvm_scaling *scaling)
{
    if (!need_line(file))
        return false;
    if (is_heading(file->line, 'y')) {
        scaling->scales_labels = scaling->labels_loaded = true;
        if (!take_limits(file, &scaling->label_limits) ||
            !take_interval(file, &scaling->label_range) || !need_line(file))
            return false;
    }
    if (!is_heading(file->line, 'x'))
        return refuse(file, "not a range file, which would have a line 'x' here");
    scaling->features_loaded = true;
    bool ok = take_limits(file, &scaling->limits);
    while (ok && next_row_line(file->context, &file->source, &file->line))
        ok = take_feature(file, &scaling->ranges);
    return context_ok(file->context);
}

bool ranges_load(csvm_context *context, csvm_scaling *scaling, const char *path)
{
    struct range_file file = {.context = context};
    bool ok = source_open(context, &file.source, path, "range") && read_ranges(&file, scaling);
    source_close(&file.source);
    return ok;
}

static void add_interval(struct text *text, struct interval interval)
{
    text_add_in_full(text, interval.low);
    text_add(text, " ");
    text_add_in_full(text, interval.high);
    text_add(text, "\n");
}

static bool check_settled(csvm_context *context, const csvm_scaling *scaling)
{
    return scaling->fillers || fail(context, CSVM_BAD_OPTION, "the scaling is not settled yet");
}

bool ranges_write(csvm_context *context, const csvm_scaling *scaling, csvm_output *output)
{
    if (!check_settled(context, scaling))
        return false;
    struct text *text = &output->buffer;
    if (scaling->scales_labels) {
        text_add(text, "y\n");
        add_interval(text, scaling->label_limits);
        add_interval(text, scaling->label_range);
    }
    text_add(text, "x\n");
    add_interval(text, scaling->limits);
    for (size_t slot = 0; slot < scaling->ranges.count; slot++) {
        const struct feature *range = &scaling->ranges.features[slot];
        text_format(text, "%d ", range->index);
        add_interval(text, (struct interval){range->least, range->greatest});
    }
    return output_flush(context, output, NULL);
}

struct scaled_rows {
    const csvm_scaling *scaling;
    const csvm_data *batch;
    atomic_size_t *pairs_written;
    csvm_context *context;
};

static char *write_pair(char *at, int index, double value)
{
    if (value == 0)
        return at;
    at = write_integer(at, (unsigned)index);
    *at++ = ':';
    at = write_rounded(at, value, FEATURE_DIGITS);
    *at++ = ' ';
    return at;
}

/* Merges the row's own features with the fillers of those that it lacks. */
static void add_scaled_pairs(const struct scaled_rows *rows, size_t i, struct row row,
                             struct text *text)
{
    const csvm_scaling *scaling = rows->scaling;
    char *at = text_reserve(text, (1 + row.count + scaling->filler_count) * 2 * NUMBER_SIZE);
    if (!at)
        return;
    double label = rows->batch->labels[i];
    if (scaling->scales_labels)
        label = scale_value(label, scaling->label_range, scaling->label_limits);
    at = write_rounded(at, label, ALL_DIGITS);
    *at++ = ' ';
    const struct filler *filler = scaling->fillers;
    const struct filler *end = filler + scaling->filler_count;
    for (const struct entry *entry = row.entries; entry < row.entries + row.count; entry++) {
        for (; filler < end && filler->index <= entry->index; filler++)
            if (filler->index < entry->index)
                at = write_pair(at, filler->index, filler->value);
        at = write_pair(at, entry->index, scale_feature(scaling, *entry));
    }
    for (; filler < end; filler++)
        at = write_pair(at, filler->index, filler->value);
    *at = '\n';
    *rows->pairs_written += most_pairs((struct line){text->bytes + text->length, at++, 0});
    text_end_at(text, at);
}

static void add_scaled_row(const void *job, size_t i, struct text *text)
{
    const struct scaled_rows *rows = job;
    struct view view = data_view(rows->batch);
    struct cursor cursor = {rows->context};
    add_scaled_pairs(rows, i, view_row(&view, i, &cursor), text);
    cursor_close(&cursor);
}

bool scaled_rows_write(csvm_context *context, csvm_scaling *scaling, const csvm_data *batch,
                       csvm_output *output)
{
    struct view view = data_view(batch);
    size_t pairs_read = view_size(&view);
    size_t numbers = pairs_read + batch->count * (1 + scaling->filler_count);
    atomic_size_t pairs_written = 0;
    if (!check_settled(context, scaling) ||
        !output_rows(context, output, batch->count, numbers, add_scaled_row,
                     &(struct scaled_rows){scaling, batch, &pairs_written, context}))
        return false;
    scaling->rows_written += batch->count;
    scaling->pairs_read += pairs_read;
    scaling->pairs_written += pairs_written;
    if (scaling->rows_written == scaling->rows && scaling->pairs_written > scaling->pairs_read)
        context_warn(context,
                     "scaling has turned %zu nonzeros into %zu; if the features are sparse and not "
                     "negative, use -l 0 rather than the default -l -1",
                     scaling->pairs_read, scaling->pairs_written);
    return true;
}
