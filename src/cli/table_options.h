/* The options that say how to read a training table. */
#ifndef CLI_TABLE_OPTIONS_H
#define CLI_TABLE_OPTIONS_H

#include "cli/arguments.h"

enum { FEATURES_LIST, IGNORE_LIST, ANGLES_LIST, MISSING_LIST, LISTS };

struct table_request {
    const char *label;  /* NULL unless the data is a table */
    char *lists[LISTS]; /* a line for each time that the option was given */
    bool wraps;
    const char *option; /* the last one given that needs --label */
};

/* Takes the present option if it is one of these. */
bool take_table_option(struct arguments *arguments, struct table_request *request);

/* `rest` has the ring, the weights and the groups. The request is used up. */
csvm_data *read_table(struct program *program, struct table_request *request, const char *path,
                      csvm_table rest);

#define TABLE_USAGE                                                                                \
    "--label NAME : the data is a table with a header (CSV, semicolons or tabs); learn this "      \
    "column\n"                                                                                     \
    "--features A,B or --ignore A,B : the columns to learn from (default: all but identifiers)\n"  \
    "--angles NAME:PERIOD,... : periodic columns, such as hour:24 or wind:compass16\n"             \
    "--missing NAME=CODE,... : more codes for no value than empty, NA and NaN, such as "           \
    "dir=0,999\n"                                                                                  \
    "--wrap : every angle is a real direction, even both 0 and 360, or beyond the period\n"        \
    "--no-scale : leave a table's numbers as they are\n"

#endif
