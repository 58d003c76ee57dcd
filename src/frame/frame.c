#include "frame/frame.h"

#include <stdlib.h>
#include <string.h>

#include "frame/cell.h"

enum { TEXT_BLOCK = 1 << 16, MOST_LISTED = 20, LONGEST_LISTED = 160 };

const char *frame_text(const struct frame_column *column, size_t row, char room[NUMBER_SIZE])
{
    const struct word *word = frame_word(column, row);
    if (word || !isfinite(column->cells[row]))
        return word ? word->text : "";
    return spell_number(column->cells[row], room);
}

void *grown(csvm_context *context, void *array, size_t count, size_t size)
{
    return (count & (count - 1)) == 0 ? resize(context, array, 2 * count + 1, size) : array;
}

struct frame_column *frame_add_column(csvm_context *context, csvm_frame *frame, const char *name)
{
    if (frame->count == MOST_COLUMNS)
        context_record(context, CSVM_BAD_INPUT, "a table has at most %d columns", MOST_COLUMNS);
    if (!frame->names)
        frame->names = pool_take_zeroed(context, &frame->storage, 1, sizeof *frame->names);
    char *copy = context_ok(context) ? pool_string(context, &frame->storage, name) : NULL;
    struct frame_column *columns =
        copy ? grown(context, frame->columns, frame->count, sizeof *columns) : NULL;
    if (!columns)
        return NULL;
    frame->columns = columns;
    columns[frame->count] = (struct frame_column){cell_tidy(copy), frame->count};
    if (*copy && !lexicon_add(context, frame->names, copy, (uint32_t)frame->count))
        return NULL;
    return &columns[frame->count++];
}

char *frame_copy_text(csvm_context *context, csvm_frame *frame, const char *text)
{
    size_t size = strlen(text) + 1;
    if (size > frame->spare_size) {
        frame->spare = pool_take(context, &frame->texts, larger(size, TEXT_BLOCK), 1);
        frame->spare_size = frame->spare ? larger(size, TEXT_BLOCK) : 0;
    }
    if (!frame->spare)
        return NULL;
    frame->spare_size -= size;
    frame->spare += size;
    return memcpy(frame->spare - size, text, size);
}

struct word *frame_add_word(csvm_context *context, csvm_frame *frame, struct frame_column *column,
                            const char *raw)
{
    struct word *words = grown(context, column->words, column->word_count, sizeof *words);
    char *text = words ? frame_copy_text(context, frame, raw) : NULL;
    column->words = words ? words : column->words;
    if (!text)
        return NULL;
    raw = strcmp(cell_tidy(text), raw) == 0 ? text : frame_copy_text(context, frame, raw);
    words[column->word_count] = (struct word){raw, text, cell_number(text, strlen(text))};
    return raw ? &words[column->word_count++] : NULL;
}

void frame_forget_words(csvm_frame *frame)
{
    for (size_t c = 0; c < frame->count; c++)
        frame->columns[c].word_count = 0;
    pool_free(&frame->texts);
    frame->spare_size = 0;
}

void frame_clear(csvm_frame *frame)
{
    frame_forget_words(frame);
    for (size_t c = 0; c < frame->count; c++)
        free(frame->columns[c].words);
    free(frame->columns);
    if (frame->names)
        lexicon_free(frame->names);
    pool_free(&frame->storage);
    *frame = (csvm_frame){.file = frame->file};
}

/* A header may start with the # of a comment, which the name that is asked for may have or lack. */
static uint32_t position_of(csvm_context *context, const csvm_frame *frame, const char *name)
{
    if (frame->count == 0)
        return NO_WORD;
    uint32_t position = lexicon_find(context, frame->names, name);
    const char *first = frame->columns->name;
    return position == NO_WORD && *name &&
                   strcmp(first + (*first == '#'), name + (*name == '#')) == 0
               ? 0
               : position;
}

bool frame_has(csvm_context *context, const csvm_frame *frame, const char *name)
{
    return position_of(context, frame, name) != NO_WORD;
}

__attribute__((format(printf, 4, 5))) static void
refuse_at(csvm_context *context, const csvm_frame *frame, size_t line, const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list details;
    va_start(details, format);
    portable_vformat(cause, sizeof cause, format, details);
    va_end(details);
    if (frame->file || line > 0)
        fail_at_line(context, frame->file, line > 0 ? line : frame->header_line, "%s", cause);
    else
        context_record(context, CSVM_BAD_INPUT, "%s", cause);
}

const struct frame_column *frame_require(csvm_context *context, const csvm_frame *frame,
                                         const char *name)
{
    uint32_t position = position_of(context, frame, name);
    if (position < frame->count)
        return &frame->columns[position];
    struct list names = {0};
    bool is_readable = true;
    for (size_t c = 0; c < frame->count; c++) {
        is_readable &= is_utf8(frame->columns[c].name);
        if (*frame->columns[c].name && is_utf8(frame->columns[c].name))
            list_add(&names, "%s", frame->columns[c].name);
    }
    if (position == AMBIGUOUS)
        refuse_at(context, frame, 0, "column '%s' is repeated", name);
    else
        refuse_at(context, frame, 0, "no column '%s' among: %s%s", name, list_end(context, &names),
                  is_readable ? ""
                              : "; the header is not UTF-8, so convert the file, as with "
                                "iconv -f latin1 -t utf-8");
    text_free(&names.text);
    return NULL;
}

bool fail_in_column(csvm_context *context, const csvm_frame *frame,
                    const struct frame_column *column, size_t line, const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list details;
    va_start(details, format);
    portable_vformat(cause, sizeof cause, format, details);
    va_end(details);
    refuse_at(context, frame, line, "column %zu, '%.100s': %s", column->position + 1, column->name,
              cause);
    return false;
}

void list_add(struct list *list, const char *format, ...)
{
    if (++list->count > MOST_LISTED)
        return;
    char item[LONGEST_LISTED];
    va_list details;
    va_start(details, format);
    portable_vformat(item, sizeof item, format, details);
    va_end(details);
    text_format(&list->text, "%s%s", list->count > 1 ? ", " : "", item);
}

const char *list_end(csvm_context *context, struct list *list)
{
    if (list->count > MOST_LISTED)
        text_format(&list->text, " and %zu more", list->count - MOST_LISTED);
    return text_check(context, &list->text) && list->count > 0 ? list->text.bytes : "";
}
