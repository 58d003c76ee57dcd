/* The one parallel loop. It owns the thread count, nesting, cancelling and fork safety. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

#include "base/context.h"

enum { MOST_THREADS = 1024 };

typedef void parallel_body(void *job, size_t item);

/* Runs body(job, 0) ... body(job, count - 1), handing them out in that order, and stops early if
 * the context fails. Loops may nest: threads with nothing left to do join the inner ones.
 * `nanoseconds` is a rough guess at the whole loop, which keeps short ones on one thread.
 *
 * An outermost loop waits for every thread, and an inner one only for those that joined it. So a
 * job of many short loops should itself be a loop of one item, or it crawls when the cores are
 * busy. */
bool parallel_for(csvm_context *context, size_t count, double nanoseconds, parallel_body *body,
                  void *job);

size_t parallel_threads(csvm_context *context);

/* Which thread this is, below parallel_threads(). Scratch space kept under this number is safe in
 * a body that starts no loop of its own. */
size_t parallel_thread(csvm_context *context);

#endif
