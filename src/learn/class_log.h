/* The lines of the log that spell out the ring and, for a table, count the rows of each class. */
#ifndef LEARN_CLASS_LOG_H
#define LEARN_CLASS_LOG_H

#include "learn/training.h"

void log_classes(const struct training *training);

#endif
