#include "base/parallel.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/quota.h"
#include "base/team.h"
#include "port/port.h"

/* In nanoseconds. Below this, waking other threads costs more than it saves. */
static const double SHORTEST_SHARED_LOOP = 40e3;

/* Starting threads takes a while, so unless asked for they wait until the process has had this much
 * work for them. */
static const double WORK_BEFORE_THREADS = 3e6;
static atomic_size_t work_so_far;

static atomic_size_t cores_in_quota; /* 0 until it is read */
static atomic_size_t thread_limit;   /* 0 for none */

/* The cores are counted each time, since a host may narrow its affinity. */
static size_t available_cores(void)
{
    if (cores_in_quota == 0)
        cores_in_quota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup");
    return smaller(port_cores(), cores_in_quota);
}

/* Batch systems and joblib share out a machine through OpenMP's variable. Of a list, such as "4,2",
 * the first number counts. */
size_t parallel_usual_threads(void)
{
    const char *variable = getenv("OMP_NUM_THREADS");
    long asked = variable ? strtol(variable, NULL, 10) : 0;
    size_t threads = smaller(asked > 0 ? (size_t)asked : available_cores(), MOST_THREADS);
    size_t limit = thread_limit;
    return limit > 0 ? smaller(threads, limit) : threads;
}

void parallel_set_limit(size_t threads)
{
    thread_limit = threads;
}

size_t parallel_threads(csvm_context *context)
{
    context = context_root(context);
    if (context->threads > 0)
        return smaller((size_t)context->threads, MOST_THREADS);
    if (context->usual_threads == 0)
        context->usual_threads = (int)parallel_usual_threads();
    return (size_t)context->usual_threads;
}

size_t parallel_thread(csvm_context *context)
{
    return team_member_number(context_root(context)->team);
}

static bool is_worth_sharing(csvm_context *root, size_t count, double nanoseconds)
{
    if (nanoseconds < SHORTEST_SHARED_LOOP)
        return false;
    if ((double)work_so_far < WORK_BEFORE_THREADS)
        work_so_far += (size_t)fmin(nanoseconds, WORK_BEFORE_THREADS);
    return count > 1 && (root->threads > 0 || (double)work_so_far >= WORK_BEFORE_THREADS) &&
           parallel_threads(root) > 1;
}

bool parallel_for(csvm_context *context, size_t count, double nanoseconds, parallel_body *body,
                  void *job)
{
    struct loop loop = {.context = context, .body = body, .job = job, .count = count};
    csvm_context *root = context_root(context);
    bool is_shared = is_worth_sharing(root, count, nanoseconds);
    if (is_shared && root->team) {
        team_share(root->team, &loop);
    } else if (is_shared && (root->team = team_borrow(parallel_threads(root)))) {
        team_share(root->team, &loop);
        team_give_back(root->team);
        root->team = NULL;
    } else {
        loop_take_items(&loop);
    }
    return context_ok(context);
}
