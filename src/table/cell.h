/* What the text of one cell holds. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A finite number; or a NaN, which carries a word's number or is a gap. */
union cell {
    double number;
    uint64_t bits;
};

static const uint64_t GAP_BITS = 0x7FF8000000000000;

static inline union cell gap_cell(void)
{
    return (union cell){.bits = GAP_BITS};
}

static inline union cell word_cell(size_t word)
{
    return (union cell){.bits = GAP_BITS + 1 + word};
}

static inline bool is_gap(union cell cell)
{
    return cell.bits == GAP_BITS;
}

static inline bool is_word(union cell cell)
{
    return isnan(cell.number) && !is_gap(cell);
}

static inline size_t word_in(union cell cell)
{
    return cell.bits - GAP_BITS - 1;
}

/* How a number marks its fraction. */
enum mark { NO_MARK, POINT, COMMA, COMMA_AND_THREE_DIGITS, MARKS };

/* Trims the text in place, and makes each run of blanks one space. Returns it. */
char *cell_tidy(char *text);

/* False unless the whole text is one finite number. `*mark` is set only if it `takes_commas`. */
bool cell_number(char *text, size_t length, bool takes_commas, double *number, enum mark *mark);

/* "2013-01-31", "1/31/13 06:00", "31 Jan 2013", "06:00" and the like. */
bool looks_like_date(const char *word);
/* A number with a unit or with separators, such as "12%", "$3", "<0.5" or "1,234.5". */
bool looks_like_amount(const char *word);
/* "Total", "Average" and the like, as a spreadsheet starts its last row. */
bool looks_like_total(const char *word);

#endif
