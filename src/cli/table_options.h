/* The options that say how to read a table. */
#ifndef CLI_TABLE_OPTIONS_H
#define CLI_TABLE_OPTIONS_H

#include "cli/arguments.h"

struct table_request {
    const char *label;       /* NULL unless the data is a table */
    csvm_encoding *encoding; /* NULL until it has a setting */
    const char *option;      /* the last one given that needs a table */
    bool has_time;
};

/* Each takes the present option if it is one of these: for training, and for svm-predict. */
bool take_table_option(struct arguments *arguments, struct table_request *request);
bool take_test_table_option(struct arguments *arguments, struct table_request *request);

/* The request's, which is made when it is first needed. */
csvm_encoding *table_encoding(struct program *program, struct table_request *request);

/* `rest` has the ring, the weights and the groups. The request is used up. */
csvm_data *read_table(struct program *program, struct table_request *request, const char *path,
                      csvm_table rest);

#define TABLE_USAGE                                                                                \
    "--label NAME : the data is a table with a header (commas, semicolons, tabs or blanks); "      \
    "learn\n"                                                                                      \
    "        this column\n"                                                                        \
    "--features A,B or --ignore A,B : the columns to learn from (default: all but identifiers)\n"  \
    "--angles NAME:PERIOD,... : periodic columns, such as hour:24, wind:compass16 or "             \
    "dir:N,O,S,W\n"                                                                                \
    "--words A,B : columns of categories, even where they are numbers\n"                           \
    "--missing [NAME=]CODE,... : more codes for no value, such as dir=0,VRB; with no name, in "    \
    "all\n"                                                                                        \
    "        columns\n"                                                                            \
    "--real A,B : columns in which no value is taken for a code, a wild cell or a slip\n"          \
    "--decimal .|, : the decimal mark; the other one marks thousands\n"                            \
    "--wrap : every angle is a real direction, even both 0 and 360, or beyond the period\n"        \
    "--no-scale : leave a table's numbers as they are\n"                                           \
    "--time A[,B...] : the time: one column, a date and a clock, or year,month,day,hour,minute\n"  \
    "--time-format FORMAT : as strptime takes it, unless the time is in ISO 8601\n"                \
    "--by NAME : the column that tells several series apart\n"                                     \
    "--ahead 1h,6h : learn the label this much later (ms, s, m, h, d; a bare number is steps)\n"   \
    "--lags 1h,3h : the earlier values to use, or 0 for none (default: 1, 3, 6 and 12 steps)\n"

#endif
