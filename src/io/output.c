#include "io/output.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { ITEMS_PER_ROUND = 16, NUMBERS_PER_ITEM = 8192 };

static bool complain(csvm_context *context, const csvm_output *output, int error)
{
    return fail(context, CSVM_IO_ERROR, "%s %s: %s", output->complaint, output->draft.name,
                strerror(error));
}

csvm_output *output_in_memory(csvm_context *context)
{
    csvm_output *output = allocate(context, 1, sizeof *output);
    if (output)
        output->draft.descriptor = -1;
    return output;
}

static csvm_output *open_output(csvm_context *context, const char *path, const char *complaint,
                                bool is_trial)
{
    csvm_output *output = output_in_memory(context);
    if (!output)
        return NULL;
    output->complaint = complaint;
    int error = draft_open(&output->draft, path, is_trial);
    if (error == 0)
        return output;
    complain(context, output, error);
    output_close(output);
    return NULL;
}

bool output_check(csvm_context *context, const char *path, const char *complaint)
{
    output_close(open_output(context, path, complaint, true));
    return context_ok(context);
}

csvm_output *output_open(csvm_context *context, const char *path, const char *complaint)
{
    return open_output(context, path, complaint, false);
}

static bool write_text(csvm_context *context, csvm_output *output, struct text *text)
{
    if (!text_check(context, text))
        return false;
    int error = draft_write(&output->draft, text->bytes, text->length);
    if (error != 0) {
        output->buffer.failed = true; /* so that a file with a hole is never committed */
        return fail(context, CSVM_IO_ERROR, "can't write to %s: %s", output->draft.name,
                    strerror(error));
    }
    text_clear(text);
    return true;
}

bool output_flush(csvm_context *context, csvm_output *output, struct text *text)
{
    if (output->draft.descriptor >= 0)
        return write_text(context, output, &output->buffer) &&
               (!text || write_text(context, output, text));
    if (text && text_check(context, text) && text->bytes) {
        text_add(&output->buffer, text->bytes);
        text_clear(text);
    }
    return text_check(context, &output->buffer) && context_ok(context);
}

bool output_commit(csvm_context *context, csvm_output *output)
{
    if (!output_flush(context, output, NULL))
        return false;
    int error = draft_deliver(&output->draft);
    return error == 0 || complain(context, output, error);
}

void output_close(csvm_output *output)
{
    if (!output)
        return;
    draft_discard(&output->draft);
    text_free(&output->buffer);
    free(output);
}

struct round {
    row_writer *write_row;
    const void *job;
    size_t first, end, item_rows;
    struct text texts[ITEMS_PER_ROUND];
};

static void format_item(void *argument, size_t item)
{
    struct round *round = argument;
    size_t first = round->first + item * round->item_rows;
    struct text text = round->texts[item]; /* a copy, so that threads write no shared cache line */
    for (size_t row = first; row < smaller(first + round->item_rows, round->end); row++)
        round->write_row(round->job, row, &text);
    round->texts[item] = text;
}

bool output_rows(csvm_context *context, csvm_output *output, size_t count, size_t numbers,
                 row_writer *write_row, const void *job)
{
    struct round round = {write_row, job, .end = count,
                          .item_rows = 1 + count * NUMBERS_PER_ITEM / larger(numbers, count + 1)};
    bool ok = true;
    for (; ok && round.first < count; round.first += ITEMS_PER_ROUND * round.item_rows) {
        size_t items = smaller(ITEMS_PER_ROUND, pieces_of(count - round.first, round.item_rows));
        ok = parallel_for(context, items, 10 * (double)numbers, format_item, &round);
        for (size_t item = 0; ok && item < items; item++)
            ok = output_flush(context, output, &round.texts[item]);
    }
    for (size_t item = 0; item < ITEMS_PER_ROUND; item++)
        text_free(&round.texts[item]);
    return ok;
}
