#include "base/parallel.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

/* Below this, waking other threads costs more than it saves. */
static const double SHORTEST_SHARED_LOOP = 40e3;
static const double SHORTEST_TEAM_JOB = 1e6;

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static int cores_in_quota = MOST_THREADS;

/* When other work holds the cores, a team waits milliseconds for its last thread. After a short
 * loop has, short loops stay on one thread until this time. Results never depend on the threads. */
static _Atomic double crowded_until;
static const double LONG_WAIT = 1e-3, REST_PER_WAIT = 30;

/* Starting threads takes a while, so unless asked for they wait until the process has had this much
 * work for them. */
static _Atomic size_t work_so_far;
static const double WORK_BEFORE_THREADS = 3e6;

struct loop {
    csvm_context *context;
    parallel_body *body;
    void *job;
    size_t count;
    atomic_size_t next;
};

/* Reads the numbers that a file starts with. Those that it lacks become 0. */
static void read_numbers(const char *path, long *numbers, int count)
{
    char line[64] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        (void)fclose(file);
    }
    char *next = line;
    for (int i = 0; i < count; i++)
        numbers[i] = strtol(next, &next, 10);
}

/* A container may see every core but be allowed the time of only a few. */
static void read_cpu_quota(void)
{
    long quota_and_period[2];
    read_numbers("/sys/fs/cgroup/cpu.max", quota_and_period, 2);
    if (quota_and_period[0] <= 0) {
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", &quota_and_period[0], 1);
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", &quota_and_period[1], 1);
    }
    if (quota_and_period[0] > 0 && quota_and_period[1] > 0) {
        size_t cores = pieces_of((size_t)quota_and_period[0], (size_t)quota_and_period[1]);
        cores_in_quota = (int)smaller(cores, MOST_THREADS);
    }
}

/* A forked child would wait for ever on idle OpenMP threads that only its parent has. */
static void dismiss_idle_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

static void prepare(void)
{
    pthread_atfork(dismiss_idle_threads, NULL, NULL);
    if (!getenv("OMP_NUM_THREADS"))
        read_cpu_quota();
}

size_t parallel_threads(csvm_context *context)
{
    pthread_once(&prepared, prepare);
    context = context_root(context);
    if (context->usual_threads == 0)
        context->usual_threads =
            (int)smaller((size_t)omp_get_max_threads(), (size_t)cores_in_quota);
    return smaller((size_t)(context->threads > 0 ? context->threads : context->usual_threads),
                   MOST_THREADS);
}

size_t parallel_thread(csvm_context *context)
{
    return context_root(context)->in_team ? (size_t)omp_get_thread_num() : 0;
}

static void take_items(struct loop *loop)
{
    for (size_t item = loop->next++; item < loop->count; item = loop->next++) {
        if (!context_advance(loop->context, 0))
            return;
        loop->body(loop->job, item);
    }
}

/* Threads that run out of items wait at the team's barrier, where they pick up offer_to_team()'s
 * tasks. The team is always whole, since OpenMP ends the threads that a smaller one leaves out. */
static void start_team(struct loop *loop, size_t threads, bool is_short)
{
    double started = omp_get_wtime();
    if (is_short && started < crowded_until) {
        take_items(loop);
        return;
    }
    context_root(loop->context)->in_team = true;
#pragma omp parallel num_threads((int)threads)
    take_items(loop);
    context_root(loop->context)->in_team = false;
    double taken = omp_get_wtime() - started;
    if (is_short && taken > 2 * LONG_WAIT)
        crowded_until = started + REST_PER_WAIT * fmin(taken, 10 * LONG_WAIT);
}

static void offer_to_team(struct loop *loop, size_t helpers)
{
#pragma omp taskgroup
    {
        for (size_t i = 0; i < helpers; i++) {
#pragma omp task
            take_items(loop);
        }
        take_items(loop);
    }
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
    if (threads == 1)
        take_items(&loop);
    else if (context_root(context)->in_team)
        offer_to_team(&loop, smaller(threads, count) - 1);
    else
        start_team(&loop, threads, nanoseconds < SHORTEST_TEAM_JOB / 2);
    return context_ok(context);
}
