/* A frame: named columns of cells, filled from a file or by a caller. */
#ifndef FRAME_FRAME_H
#define FRAME_FRAME_H

#include "base/number.h"
#include "base/spelling.h"
#include "csvm_frame.h"
#include "data/columns.h"
#include "frame/dictionary.h"

/* A cell's text, as it came and tidied, and the number that it spells, or else NaN. */
struct word {
    const char *raw, *text;
    double number;
};

struct frame_column {
    const char *name;
    size_t position;
    /* A number; or NaN, which is a gap unless word_cell made it. NULL if it was not read. */
    const double *cells;
    struct word *words; /* in which one may come twice */
    size_t word_count;
    bool is_time;      /* its numbers are seconds since 1970 */
    const char *doubt; /* that its reader has about it, or NULL */
    size_t doubt_line;
};

struct csvm_frame {
    const char *file; /* NULL for a caller's */
    size_t rows, header_line;
    size_t *lines; /* NULL for a caller's */
    struct frame_column *columns;
    size_t count;
    struct lexicon *names;
    struct pool storage; /* the names */
    struct pool texts;   /* the words, and a caller's cells */
    char *spare;         /* of the newest block of texts */
    size_t spare_size;
};

/* What an encoder wants a reader to do with a column. With none of these, it is not read. */
enum need {
    NEEDS_CELLS = 1,
    NEEDS_TEXT = 2,   /* even its numbers as words, spelled as they came */
    NEEDS_DATES = 4,  /* only if it holds ISO dates */
    HAS_NUMBERS = 8,  /* it did in training */
    IS_UNTRAINED = 16 /* so only its own cells show what it holds */
};

union cell_bits {
    double cell;
    uint64_t bits;
};

static const uint64_t FIRST_WORD_BITS = 0x7FFC000000000000;

static inline double word_cell(size_t word)
{
    return (union cell_bits){.bits = FIRST_WORD_BITS + word}.cell;
}

/* Past any list of words, if the cell is a number or a gap. */
static inline size_t word_in(double cell)
{
    return (union cell_bits){cell}.bits - FIRST_WORD_BITS;
}

/* NULL if the cell is a number or a gap. */
static inline const struct word *frame_word(const struct frame_column *column, size_t row)
{
    size_t word = word_in(column->cells[row]);
    return word < column->word_count ? &column->words[word] : NULL;
}

/* NaN unless the cell is a number or spells one. */
static inline double frame_number(const struct frame_column *column, size_t row)
{
    const struct word *word = frame_word(column, row);
    return word ? word->number : isfinite(column->cells[row]) ? column->cells[row] : NAN;
}

static inline size_t frame_line(const csvm_frame *frame, size_t row)
{
    return frame->lines ? frame->lines[row] : row + 1;
}

static inline const char *frame_name(const csvm_frame *frame)
{
    return frame->file ? frame->file : "the frame";
}

/* Returns `room`. Adding 0 makes -0 into 0. */
static inline const char *spell_number(double number, char room[NUMBER_SIZE])
{
    *write_exact(room, number + 0.0) = '\0';
    return room;
}

/* The cell tidied, or its number spelled into `room`. A gap is empty. */
const char *frame_text(const struct frame_column *column, size_t row, char room[NUMBER_SIZE]);

/* These three give NULL on failure. What they return moves when another is added. */
struct frame_column *frame_add_column(csvm_context *context, csvm_frame *frame, const char *name);
struct word *frame_add_word(csvm_context *context, csvm_frame *frame, struct frame_column *column,
                            const char *raw);
char *frame_copy_text(csvm_context *context, csvm_frame *frame, const char *text);

/* The array with room for one more, which doubles at each power of two. NULL on failure. */
void *grown(csvm_context *context, void *array, size_t count, size_t size);

void frame_forget_words(csvm_frame *frame);
/* Releases all but a reader's cells and lines, and leaves it with no columns. */
void frame_clear(csvm_frame *frame);

bool frame_has(csvm_context *context, const csvm_frame *frame, const char *name);
/* Fails, with a list of the names that there are, unless one column has this one. */
const struct frame_column *frame_require(csvm_context *context, const csvm_frame *frame,
                                         const char *name);

/* Fails with the line and the column. A line of 0 is the header. */
bool fail_in_column(csvm_context *context, const csvm_frame *frame,
                    const struct frame_column *column, size_t line, const char *format, ...)
    PRINTF_LIKE(5);

/* Names for a message, which are cut short after a few. A zeroed list is empty. */
struct list {
    struct text text;
    size_t count;
};

void list_add(struct list *list, const char *format, ...) PRINTF_LIKE(2);
/* For once, when it is complete. */
const char *list_end(csvm_context *context, struct list *list);

#endif
