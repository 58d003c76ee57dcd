#include "io/side_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "data/arrays.h"
#include "io/row_syntax.h"

struct side_file {
    csvm_context *context;
    struct source source;
    struct line line;
    double *weights;
    char **names;
    struct pool storage;
};

static bool take_weight(struct side_file *file, size_t row)
{
    const char *word = skip_blanks(file->line.start);
    struct line rest = {parse_number(word, &file->weights[row]), file->line.end, 0};
    return (rest.start > word && !line_has_row(rest) && file->weights[row] >= 0 &&
            isfinite(file->weights[row])) ||
           fail_at_word(file->context, file->source.name, file->line, word,
                        "a line must be one finite weight, 0 or more");
}

static bool take_name(struct side_file *file, size_t row)
{
    const char *start = skip_blanks(file->line.start);
    size_t length = (size_t)(file->line.end - start);
    while (is_blank(start[length - 1]))
        length--;
    if (memchr(start, '\0', length))
        return fail_at_word(file->context, file->source.name, file->line, start, "not a name");
    file->names[row] = pool_copy(file->context, &file->storage, start, length + 1, 1);
    if (file->names[row])
        file->names[row][length] = '\0';
    return file->names[row] != NULL;
}

static bool read_lines(struct side_file *file, const csvm_data *data, const char *path,
                       const char *kind, bool (*take)(struct side_file *, size_t))
{
    size_t count = 0;
    bool ok = source_open(file->context, &file->source, path, kind);
    for (; ok && next_row_line(file->context, &file->source, &file->line); count++)
        ok = count >= data->count || take(file, count);
    if (count != data->count)
        context_record(file->context, CSVM_BAD_INPUT, "%s has %zu lines, but %s has %zu rows",
                       file->source.name, count, data_name(data), data->count);
    source_close(&file->source);
    return context_ok(file->context);
}

bool read_weights(csvm_context *context, csvm_data *data, const char *path)
{
    struct side_file file = {.context = context};
    file.weights = pool_take(context, &file.storage, data->count, sizeof *file.weights);
    bool ok = file.weights && read_lines(&file, data, path, "weights", take_weight) &&
              data_set_weights(context, data, file.weights);
    pool_free(&file.storage);
    return ok;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool read_groups(csvm_context *context, csvm_data *data, const char *path)
{
    struct side_file file = {.context = context};
    file.names = pool_take(context, &file.storage, data->count, sizeof *file.names);
    bool ok = file.names && read_lines(&file, data, path, "groups", take_name) &&
              data_set_groups(context, data, file.names, sizeof *file.names, by_name);
    pool_free(&file.storage);
    return ok;
}
