#include "base/parallel.h"

#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/quota.h"
#include "base/team.h"

/* Below this, waking other threads costs more than it saves. */
static const double SHORTEST_SHARED_LOOP = 40e3;
static const double SHORTEST_TEAM_JOB = 1e6;

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static size_t cores_in_quota = SIZE_MAX;

/* When other work holds the cores, a team waits milliseconds for its last thread. After a short
 * loop has, short loops stay on one thread until this time. Results never depend on the threads. */
static _Atomic double crowded_until;
static const double LONG_WAIT = 1e-3, REST_PER_WAIT = 30;

/* Starting threads takes a while, so unless asked for they wait until the process has had this much
 * work for them. */
static _Atomic size_t work_so_far;
static const double WORK_BEFORE_THREADS = 3e6;

/* A forked child would wait for ever on idle OpenMP threads that only its parent has. */
static void dismiss_idle_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

static void prepare(void)
{
    pthread_atfork(dismiss_idle_threads, NULL, NULL);
    cores_in_quota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
}

/* OpenMP counts the cores once, but a host may narrow its affinity later. */
static size_t usual_threads(void)
{
    size_t wanted = (size_t)omp_get_max_threads();
    if (getenv("OMP_NUM_THREADS"))
        return wanted;
    return smaller(wanted, smaller((size_t)omp_get_num_procs(), cores_in_quota));
}

size_t parallel_threads(csvm_context *context)
{
    pthread_once(&prepared, prepare);
    context = context_root(context);
    if (context->usual_threads == 0)
        context->usual_threads = (int)usual_threads();
    return smaller((size_t)(context->threads > 0 ? context->threads : context->usual_threads),
                   MOST_THREADS);
}

size_t parallel_thread(csvm_context *context)
{
    return context_root(context)->team ? (size_t)omp_get_thread_num() : 0;
}

static void start_team(struct loop *loop, size_t threads, bool is_short)
{
    double started = omp_get_wtime();
    if (is_short && started < crowded_until) {
        loop_take_items(loop);
        return;
    }
    team_run(loop, threads);
    double taken = omp_get_wtime() - started;
    if (is_short && taken > 2 * LONG_WAIT)
        crowded_until = started + REST_PER_WAIT * fmin(taken, 10 * LONG_WAIT);
}

static bool is_worth_sharing(csvm_context *context, size_t count, double nanoseconds)
{
    if (count == 0 || nanoseconds < (count == 1 ? SHORTEST_TEAM_JOB : SHORTEST_SHARED_LOOP))
        return false;
    if ((double)work_so_far < WORK_BEFORE_THREADS)
        work_so_far += (size_t)fmin(nanoseconds, WORK_BEFORE_THREADS);
    return context_root(context)->threads > 0 || (double)work_so_far >= WORK_BEFORE_THREADS;
}

bool parallel_for(csvm_context *context, size_t count, double nanoseconds, parallel_body *body,
                  void *job)
{
    struct loop loop = {.context = context, .body = body, .job = job, .count = count};
    size_t threads = is_worth_sharing(context, count, nanoseconds) ? parallel_threads(context) : 1;
    struct team *team = context_root(context)->team;
    if (threads == 1 || (team && count == 1))
        loop_take_items(&loop);
    else if (team)
        team_share(team, &loop);
    else
        start_team(&loop, threads, nanoseconds < SHORTEST_TEAM_JOB / 2);
    return context_ok(context);
}
