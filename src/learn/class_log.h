/* What is said of the classes before training starts. */
#ifndef LEARN_CLASS_LOG_H
#define LEARN_CLASS_LOG_H

#include "learn/training.h"

/* Logs the ring and, for a table, the rows of each class. Warns of a single class, and of weights
 * for classes that are not there. */
bool announce_classes(csvm_context *context, const struct training *training,
                      const csvm_options *options);

#endif
