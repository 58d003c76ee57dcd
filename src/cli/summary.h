/* What svm-train prints of a cross-validation, and of what --auto chose. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/program.h"

void print_summary(FILE *stream, const csvm_summary *summary);

#endif
