#include "base/context.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "base/spelling.h"

static const double WHOLE_CALL = 0x1p52;

void context_begin(csvm_context *context)
{
    context->status = CSVM_OK;
    context->message[0] = context->topic.subject[0] = '\0';
    context->topic.cause = CSVM_OTHER_CAUSE;
    context->done = 0;
    context->progress_due = 0;
    context->caller = pthread_self();
}

static void set_topic(struct topic *topic, csvm_cause cause, const char *subject,
                      const char *format)
{
    topic->cause = cause;
    if (subject)
        portable_format(topic->subject, SUBJECT_SIZE, "%s", subject);
    else
        first_option_in(format, topic->subject, SUBJECT_SIZE);
}

void context_vrecord(csvm_context *context, csvm_status status, csvm_cause cause,
                     const char *subject, const char *prefix, const char *format, va_list details)
{
    csvm_status expected = CSVM_OK;
    if (!atomic_compare_exchange_strong(&context->status, &expected, status))
        return;
    set_topic(&context->topic, cause, subject, format);
    portable_format(context->message, MESSAGE_SIZE, "%s", prefix);
    size_t used = strlen(context->message);
    spell_vformat(context, context->message + used, MESSAGE_SIZE - used, format, details);
}

void context_record(csvm_context *context, csvm_status status, const char *format, ...)
{
    va_list details;
    va_start(details, format);
    context_vrecord(context, status, CSVM_OTHER_CAUSE, NULL, "", format, details);
    va_end(details);
}

void context_record_about(csvm_context *context, csvm_status status, csvm_cause cause,
                          const char *subject, const char *format, ...)
{
    va_list details;
    va_start(details, format);
    context_vrecord(context, status, cause, subject, "", format, details);
    va_end(details);
}

void context_pass_on(csvm_context *context, const csvm_context *branch)
{
    if (branch->status != CSVM_OK)
        context_record_about(context, branch->status, branch->topic.cause, branch->topic.subject,
                             "%s", branch->message);
}

void context_log(const csvm_context *context, const char *text)
{
    if (context->log.write && text)
        context->log.write(context->log.user, text);
}

void warn_about(csvm_context *context, csvm_cause cause, const char *subject, const char *format,
                ...)
{
    if (!context->warnings.write)
        return;
    char text[MESSAGE_SIZE];
    char line[MESSAGE_SIZE + sizeof "WARNING: \n"];
    struct topic topic;
    va_list details;
    va_start(details, format);
    spell_vformat(context, text, sizeof text, format, details);
    va_end(details);
    portable_format(line, sizeof line, "WARNING: %s\n", text);
    set_topic(&topic, cause, subject, format);
    context->warning = &topic;
    context->warnings.write(context->warnings.user, line);
    context->warning = NULL;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool is_progress_due(csvm_context *root)
{
    if (!pthread_equal(pthread_self(), root->caller))
        return false;
    double now = root->progress_interval > 0 ? seconds_now() : INFINITY;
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
