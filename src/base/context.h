/* What travels with every call: the first failure, the callbacks and the thread count. */
#ifndef BASE_CONTEXT_H
#define BASE_CONTEXT_H

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "csvm_types.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum { MESSAGE_SIZE = 4096, SUBJECT_SIZE = 128 };

struct text_sink {
    csvm_text_callback *write;
    void *user;
};

struct topic {
    csvm_cause cause;
    char subject[SUBJECT_SIZE];
};

struct csvm_context {
    _Atomic csvm_status status;
    struct topic topic;
    const struct topic *warning; /* while one is being given */
    csvm_speller *speller;
    void *speller_user;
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

/* Records a failure, unless there is one already. Any thread may call it. The format may mention
 * options, as base/spelling.h describes, and the first of them is the failure's subject. */
void context_record(csvm_context *context, csvm_status status, const char *format, ...)
    PRINTF_LIKE(3);
/* The same with a cause. `subject` may be NULL. */
void context_record_about(csvm_context *context, csvm_status status, csvm_cause cause,
                          const char *subject, const char *format, ...) PRINTF_LIKE(5);
/* The same again, with `prefix` before the message. */
void context_vrecord(csvm_context *context, csvm_status status, csvm_cause cause,
                     const char *subject, const char *prefix, const char *format, va_list details)
    __attribute__((format(printf, 6, 0)));
/* Gives a branch's failure, if it has one, to another context. */
void context_pass_on(csvm_context *context, const csvm_context *branch);

/* Expressions that are false, for `return fail(...)`. */
#define fail(context, ...) (context_record(context, __VA_ARGS__), false)
#define fail_about(context, ...) (context_record_about(context, __VA_ARGS__), false)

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
void warn_about(csvm_context *context, csvm_cause cause, const char *subject, const char *format,
                ...) PRINTF_LIKE(4);
#define context_warn(context, ...) warn_about(context, CSVM_OTHER_CAUSE, NULL, __VA_ARGS__)

/* Seconds on a clock that never goes back. */
double seconds_now(void);

/* Adds `share` of the whole call to the progress. False once the call has failed or is cancelled.
 */
bool context_advance(csvm_context *context, double share);

#endif
