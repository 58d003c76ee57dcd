/* The one parallel loop. It owns the thread count, nesting, cancelling and fork safety. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

#include "base/context.h"

enum { MOST_THREADS = 1024 };

typedef void parallel_body(void *job, size_t item);

/* Runs body(job, 0) ... body(job, count - 1), handing them out in that order, and stops early if
 * the context fails. Loops may nest: threads with nothing left to do join the inner ones.
 * `nanoseconds` is a rough guess at the whole loop, which keeps short ones on one thread. */
bool parallel_for(csvm_context *context, size_t count, double nanoseconds, parallel_body *body,
                  void *job);

/* The context's own count, or else the usual one when it was first asked. */
size_t parallel_threads(csvm_context *context);

/* OMP_NUM_THREADS, or else the cores available, but no more than the process's limit. */
size_t parallel_usual_threads(void);
/* 0 lifts it. */
void parallel_set_limit(size_t threads);

/* Which thread this is, below parallel_threads(). Scratch space kept under this number is safe in
 * a body that starts no loop of its own. */
size_t parallel_thread(csvm_context *context);

#endif
