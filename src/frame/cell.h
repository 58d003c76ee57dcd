/* What the text of one cell may be. */
#ifndef FRAME_CELL_H
#define FRAME_CELL_H

#include <stdbool.h>
#include <stddef.h>

/* Trims the text in place, and makes each run of blanks one space. Returns it. */
char *cell_tidy(char *text);

/* NaN unless the whole text is one finite number. */
double cell_number(const char *text, size_t length);

/* The hours in "6:30" or "06:30:15", or else NaN. */
double cell_clock(const char *text);

/* Empty, "NA", "NULL", a spreadsheet's error and the like: no value in any column. */
bool is_gap_word(const char *word);
/* Those, and "M", "MM", "---" and the like, which among other words are only words. */
bool is_code_word(const char *word);

/* "2013-01-31", "1/31/13 06:00", "31 Jan 2013", "06:00" and the like. */
bool looks_like_date(const char *word);
/* A number with a unit or with separators, such as "12%", "$3", "<0.5" or "1,234.5". */
bool looks_like_amount(const char *word);

#endif
