#include "cli/progress.h"

#include <time.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_DRAWS = 0.2;
static const double LEAST_FOR_A_GUESS = 0.02;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_draw(struct progress *progress, double done)
{
    if (!progress->is_wanted || now() - progress->last_drawn < SECONDS_BETWEEN_DRAWS)
        return;
    progress->last_drawn = now();
    progress->is_drawn = true;
    double taken = progress->last_drawn - progress->started;
    fprintf(stderr, "\r%s: %2d%%, %.0f s", progress->activity, (int)(100 * done), taken);
    if (done >= LEAST_FOR_A_GUESS)
        fprintf(stderr, ", about %.0f s left", taken * (1 - done) / done);
    fputs("\033[K", stderr);
}

static int draw(void *user, double done)
{
    progress_draw(user, done);
    return 0;
}

void progress_wipe(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}

static void print_log(void *user, const char *text)
{
    struct progress *progress = user;
    progress_wipe(progress);
    print_text(progress->program->report, text);
}

static void print_warning(void *user, const char *text)
{
    progress_wipe(user);
    print_text(stderr, text);
}

void progress_start(struct progress *progress, struct program *program, const char *activity)
{
    *progress = (struct progress){program, activity, now(), now(), isatty(STDERR_FILENO), false};
    csvm_context_set_log(program->context, print_log, progress);
    csvm_context_set_warnings(program->context, print_warning, progress);
    if (progress->is_wanted)
        csvm_context_set_progress(program->context, draw, progress);
}

void progress_stop(struct progress *progress)
{
    progress_wipe(progress);
    csvm_context_set_progress(progress->program->context, NULL, NULL);
}
