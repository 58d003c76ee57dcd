#include "io/model_header.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "io/column_syntax.h"
#include "io/model_file.h"
#include "io/row_syntax.h"

static const char *const KEY_NAMES[HEADER_KEYS] = {
    [KEY_SVM_TYPE] = "svm_type",
    [KEY_FORMAT] = "circsvm_format",
    [KEY_KERNEL_TYPE] = "kernel_type",
    [KEY_DEGREE] = "degree",
    [KEY_GAMMA] = "gamma",
    [KEY_COEF0] = "coef0",
    [KEY_NR_CLASS] = "nr_class",
    [KEY_TOTAL_SV] = "total_sv",
    [KEY_RHO] = "rho",
    [KEY_LABEL] = "label",
    [KEY_PROB_A] = "probA",
    [KEY_PROB_B] = "probB",
    [KEY_DENSITY_MARKS] = "prob_density_marks",
    [KEY_RING] = "ring",
    [KEY_PERIOD] = "period",
    [KEY_RING_OFFSET] = "ring_offset",
    [KEY_LEAST_ANGLE] = "least_angle",
    [KEY_SOFTMAX] = "softmax",
    [KEY_ARC_LEVELS] = "arc_levels",
    [KEY_DENSITY] = "density",
    [KEY_CLASS_SHARES] = "class_shares",
    [KEY_USUAL_GAPS] = "usual_gaps",
    [KEY_TAKES_MEDIAN] = "takes_median",
    [KEY_PREDICTS_ANGLES] = "predicts_angles",
    [KEY_WIDTHS] = "widths",
    [KEY_IMPORTANCES] = "importances",
    [KEY_MEMBERS] = "members",
    [KEY_CUT_FEATURES] = "cut_features",
    [KEY_CUT_PLANES] = "cut_planes",

    [KEY_LABEL_COLUMN] = "label_column",
    [KEY_COLUMN] = "column",
    [KEY_GAP_VALUE] = "gap_value",
    [KEY_SCALE_INDEX] = "scale_index",
    [KEY_SCALE_CENTRE] = "scale_centre",
    [KEY_SCALE_SPREAD] = "scale_spread",
    [KEY_NR_SV] = "nr_sv",
    [KEY_SV] = "SV",
};

struct parser {
    csvm_context *context;
    struct header *header;
    struct line line;
    enum header_key key; /* the last one, or HEADER_KEYS before the first */
};

static const char *key_name(int key)
{
    return key < HEADER_KEYS ? KEY_NAMES[key] : NULL;
}

/* The number that `name_of` calls by this word, or -1. */
static int look_up(const char *word, const char *(*name_of)(int))
{
    size_t length = (size_t)(word_end(word) - word);
    for (int i = 0; name_of(i); i++)
        if (strlen(name_of(i)) == length && memcmp(name_of(i), word, length) == 0)
            return i;
    return -1;
}

static bool refuse(const struct parser *parser, const char *word, const char *cause)
{
    return fail_at_word(parser->context, parser->header->file, parser->line, word, cause);
}

static bool add_value(struct parser *parser, double value)
{
    struct field *field = &parser->header->fields[parser->key];
    if (field->count == field->capacity) {
        field->capacity = 2 * field->count + 1;
        double *values = resize(parser->context, field->values, field->capacity, sizeof *values);
        if (!values)
            return false;
        field->values = values;
    }
    field->values[field->count++] = value;
    return true;
}

static bool start_key(struct parser *parser, const char *word)
{
    int key = look_up(word, key_name);
    bool is_addition = key >= KEY_RING && key < KEY_NR_SV;
    if (key < 0 || (is_addition && !parser->header->fields[KEY_FORMAT].line))
        return refuse(parser, word,
                      !parser->header->fields[KEY_SVM_TYPE].line
                          ? "unknown key; is this a model file?"
                          : "unknown key");
    if (parser->header->fields[key].line && key != KEY_COLUMN)
        return refuse(parser, word, "the key is repeated");
    parser->key = (enum header_key)key;
    parser->header->fields[key].line = parser->line.number;
    return true;
}

static bool take_word(struct parser *parser, const char *word)
{
    bool is_type = parser->key == KEY_SVM_TYPE;
    if ((is_type || parser->key == KEY_KERNEL_TYPE) &&
        parser->header->fields[parser->key].count == 0) {
        int number = look_up(word, is_type ? type_name : kernel_name);
        if (number < 0)
            return refuse(parser, word, is_type ? "unknown svm type" : "unknown kernel function");
        return add_value(parser, number);
    }
    double value = 0;
    if (parser->key == HEADER_KEYS || parse_number(word, &value) != word_end(word))
        return start_key(parser, word);
    if (!isfinite(value))
        return refuse(parser, word, "the value is not finite");
    /* At once, since a later format may have keys that we would call unknown. */
    if (parser->key == KEY_FORMAT && !is_whole(value, 1, FORMAT_VERSION))
        return refuse(parser, word, "this format needs a later release of circsvm");
    return add_value(parser, value);
}

/* The array doubles whenever its count reaches a power of two. */
static struct column *add_column(csvm_context *context, struct columns *columns)
{
    if ((columns->count & (columns->count - 1)) == 0) {
        struct column *features =
            resize(context, columns->features, 2 * columns->count + 1, sizeof *features);
        if (!features)
            return NULL;
        columns->features = features;
    }
    return &columns->features[columns->count++];
}

static bool take_column(struct parser *parser, const char *rest)
{
    struct header *header = parser->header;
    struct column *column = parser->key == KEY_COLUMN
                                ? add_column(parser->context, &header->columns)
                                : &header->columns.label;
    parser->key = HEADER_KEYS;
    return column && parse_column(parser->context, &header->storage, header->file, parser->line,
                                  rest, column);
}

static bool take_line(struct parser *parser)
{
    for (const char *word = skip_blanks(parser->line.start);
         word != word_end(word) && parser->key != KEY_SV; word = skip_blanks(word_end(word))) {
        if (!take_word(parser, word))
            return false;
        if (parser->key == KEY_COLUMN || parser->key == KEY_LABEL_COLUMN)
            return take_column(parser, word_end(word));
    }
    return true;
}

bool header_read(csvm_context *context, struct source *source, struct header *header)
{
    *header = (struct header){.file = source->name};
    struct parser parser = {context, header, .key = HEADER_KEYS};
    while (source_fill(context, source) && source_take(source, &parser.line)) {
        if (!take_line(&parser))
            return false;
        if (parser.key == KEY_SV)
            return true;
    }
    return fail_at_line(context, source->name, source->lines_taken + 1,
                        "the model ends before its SV line");
}

void header_free(struct header *header)
{
    for (size_t key = 0; key < HEADER_KEYS; key++)
        free(header->fields[key].values);
    free(header->columns.features);
    pool_free(&header->storage);
}

const double *header_values(csvm_context *context, const struct header *header, enum header_key key,
                            size_t count)
{
    static const double NONE[1];
    const struct field *field = &header->fields[key];
    if (!field->line)
        fail_at_line(context, header->file, header->fields[KEY_SV].line, "the header has no %s",
                     KEY_NAMES[key]);
    else if (field->count != count)
        fail_at_line(context, header->file, field->line, "%s has %zu value(s), and needs %zu",
                     KEY_NAMES[key], field->count, count);
    else
        return count > 0 ? field->values : NONE;
    return NULL;
}

const double *header_integers(csvm_context *context, const struct header *header,
                              enum header_key key, size_t count, double least, double most)
{
    const double *values = header_values(context, header, key, count);
    for (size_t i = 0; values && i < count; i++) {
        if (!is_whole(values[i], least, most)) {
            fail_at_line(context, header->file, header->fields[key].line,
                         "%s %.15g is not a whole number from %.0f to %.0f", KEY_NAMES[key],
                         values[i], least, most);
            return NULL;
        }
    }
    return values;
}

bool header_has(const struct header *header, enum header_key key)
{
    return header->fields[key].line != 0;
}

bool header_refuse(csvm_context *context, const struct header *header, enum header_key key,
                   const char *cause)
{
    return fail_at_line(context, header->file, header->fields[key].line, "%s", cause);
}

bool header_copy(csvm_context *context, const struct header *header, enum header_key key,
                 size_t count, double *to)
{
    const double *values = header_values(context, header, key, count);
    if (values)
        memcpy(to, values, count * sizeof *values);
    return values != NULL;
}
