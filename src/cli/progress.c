#include "cli/progress.h"

#include <time.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_DRAWS = 0.2;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int draw(void *user, double done)
{
    struct progress *progress = user;
    double time = now();
    if (time - progress->last_drawn >= SECONDS_BETWEEN_DRAWS) {
        fprintf(stderr, "\r%s: %2d%%, %.0f s\033[K", progress->activity, (int)(100 * done),
                time - progress->started);
        progress->last_drawn = time;
        progress->is_drawn = true;
    }
    return 0;
}

static void wipe(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

static void print_log(void *user, const char *text)
{
    struct progress *progress = user;
    wipe(progress);
    print_text(progress->program->report, text);
}

static void print_warning(void *user, const char *text)
{
    wipe(user);
    print_text(stderr, text);
}

void progress_start(struct progress *progress, struct program *program, const char *activity)
{
    *progress = (struct progress){program, activity, now(), now(), false};
    csvm_context_set_log(program->context, print_log, progress);
    csvm_context_set_warnings(program->context, print_warning, progress);
    if (isatty(STDERR_FILENO))
        csvm_context_set_progress(program->context, draw, progress);
}

void progress_stop(struct progress *progress)
{
    wipe(progress);
    csvm_context_set_progress(progress->program->context, NULL, NULL);
}
