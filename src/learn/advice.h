/* What LIBSVM leaves to its programs, and so svm.h does not do. */
#ifndef LEARN_ADVICE_H
#define LEARN_ADVICE_H

#include "data/data.h"
#include "learn/options.h"

/* The options with the default gamma filled in. Warns of unscaled data, before the time is spent.
 */
csvm_options settle_options(csvm_context *context, const csvm_options *options,
                            const csvm_data *data);

#endif
