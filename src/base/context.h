/* What travels with every call: the first failure, the callbacks and the thread count. */
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "csvm.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum { MESSAGE_SIZE = 1024 };

struct text_sink {
    csvm_text_callback *write;
    void *user;
};

struct csvm_context {
    _Atomic csvm_status status;
    char message[MESSAGE_SIZE];
    struct text_sink log, warnings;
    csvm_progress_callback *progress;
    void *progress_user;
    double progress_interval, progress_due; /* in seconds */
    atomic_ullong done; /* the share of the call that is finished, in fixed point */
    pthread_t caller;
    int threads;        /* as asked for, or 0 */
    int usual_threads;  /* 0 until parallel.c settles the default */
    struct team *team;  /* while one runs */
    csvm_context *root; /* set in a branch, which has a failure of its own and shares all else */
};

/* Every public call begins with this, and so forgets the last one's failure. */
void context_begin(csvm_context *context);

/* Records a failure, unless there is one already. Any thread may call it. */
void context_record(csvm_context *context, csvm_status status, const char *format, ...)
    PRINTF_LIKE(3);

/* The same as an expression that is false, for `return fail(...)`. */
#define fail(context, ...) (context_record(context, __VA_ARGS__), false)

static inline csvm_context *context_root(csvm_context *context)
{
    return context->root ? context->root : context;
}

static inline bool context_ok(const csvm_context *context)
{
    return context->status == CSVM_OK && (!context->root || context->root->status == CSVM_OK);
}

/* For the calling thread only: workers gather their text, and the caller passes it on. */
void context_log(const csvm_context *context, const char *text);
void context_warn(const csvm_context *context, const char *format, ...) PRINTF_LIKE(2);

/* Adds `share` of the whole call to the progress. False once the call has failed or is cancelled.
 */
bool context_advance(csvm_context *context, double share);

#endif
