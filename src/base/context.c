#include "base/context.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>

#include "base/number.h"

static const double WHOLE_CALL = 0x1p52;

void context_begin(csvm_context *context)
{
    context->status = CSVM_OK;
    context->message[0] = '\0';
    context->done = 0;
    context->progress_due = 0;
    context->caller = pthread_self();
}

void context_record(csvm_context *context, csvm_status status, const char *format, ...)
{
    csvm_status expected = CSVM_OK;
    if (!atomic_compare_exchange_strong(&context->status, &expected, status))
        return;
    va_list arguments;
    va_start(arguments, format);
    portable_vformat(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
}

void context_log(const csvm_context *context, const char *text)
{
    if (context->log.write && text)
        context->log.write(context->log.user, text);
}

void context_warn(const csvm_context *context, const char *format, ...)
{
    if (!context->warnings.write)
        return;
    char cause[MESSAGE_SIZE];
    char line[MESSAGE_SIZE + sizeof "WARNING: \n"];
    va_list arguments;
    va_start(arguments, format);
    portable_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    portable_format(line, sizeof line, "WARNING: %s\n", cause);
    context->warnings.write(context->warnings.user, line);
}

static bool is_progress_due(csvm_context *root)
{
    if (!pthread_equal(pthread_self(), root->caller))
        return false;
    double now = root->progress_interval > 0 ? omp_get_wtime() : INFINITY;
    if (now < root->progress_due)
        return false;
    root->progress_due = now + root->progress_interval;
    return true;
}

bool context_advance(csvm_context *context, double share)
{
    csvm_context *root = context_root(context);
    if (root->progress && context_ok(context)) {
        if (share > 0)
            root->done += (unsigned long long)(share * WHOLE_CALL);
        if (is_progress_due(root) &&
            root->progress(root->progress_user, fmin((double)root->done / WHOLE_CALL, 1)))
            return fail(root, CSVM_CANCELLED, "cancelled");
    }
    return context_ok(context);
}
