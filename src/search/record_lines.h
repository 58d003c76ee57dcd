/* Reading a .out file, whose lines are words of the form key=value. It may be a pipe. */
#ifndef SEARCH_RECORD_LINES_H
#define SEARCH_RECORD_LINES_H

#include "cli/program.h"

enum { LONGEST_RECORD_LINE = 4096 };

struct record_lines {
    struct program *program;
    const char *path;
    FILE *file;
    size_t number;
    bool is_put_back; /* so that the next line is this one again */
    char line[LONGEST_RECORD_LINE];
};

/* False if the file cannot be opened, with errno set. */
bool lines_open(struct record_lines *lines, struct program *program, const char *path);
void lines_close(struct record_lines *lines);

/* False at the end. A line ends with LF, CRLF or CR, which is left out. */
bool lines_next(struct record_lines *lines);

/* Ends the program, naming the present line. */
_Noreturn void lines_refuse(struct record_lines *lines, const char *cause, const char *detail);

/* Whether the line is blank, or starts with #. */
bool line_is_remark(const char *line);
bool line_has(const char *line, const char *key);
bool line_says(const char *line, const char *key, const char *value);
/* NaN unless the value is a finite number. */
double line_number(const char *line, const char *key);

#endif
