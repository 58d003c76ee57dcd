#include "base/team.h"

#include <omp.h>
#include <sched.h>

/* In seconds. Waking from sleep is slow, so a thread stays up through a solver's serial steps. */
static const double LONGEST_VIGIL = 4e-3;

struct team {
    pthread_mutex_t lock;
    pthread_cond_t has_news;
    atomic_size_t news;                 /* counts offers, and the ends of loops */
    struct loop *offers;                /* the newest first */
    struct loop *current[MOST_THREADS]; /* by thread: the innermost loop that it is in */
};

void loop_take_items(struct loop *loop)
{
    for (size_t item = loop->next++; item < loop->count; item = loop->next++) {
        if (!context_advance(loop->context, 0))
            loop->next = loop->count;
        else
            loop->body(loop->job, item);
    }
}

static void work_in(struct team *team, struct loop *loop)
{
    struct loop **current = &team->current[omp_get_thread_num()];
    struct loop *before = *current;
    *current = loop;
    loop_take_items(loop);
    *current = before;
}

static void announce(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    team->news++;
    pthread_cond_broadcast(&team->has_news);
    pthread_mutex_unlock(&team->lock);
}

static void wait_for_news(struct team *team, size_t heard)
{
    for (double start = omp_get_wtime(); omp_get_wtime() - start < LONGEST_VIGIL; sched_yield())
        if (team->news != heard)
            return;
    pthread_mutex_lock(&team->lock);
    while (team->news == heard)
        pthread_cond_wait(&team->has_news, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

/* Its owner may free the loop as soon as the last helper has left. */
static void help(struct team *team, struct loop *loop)
{
    work_in(team, loop);
    if (--loop->helpers == 0)
        announce(team);
}

static bool is_within(const struct loop *loop, const struct loop *awaited)
{
    while (loop && loop != awaited)
        loop = loop->outer;
    return loop != NULL;
}

/* The oldest offer has the largest items. Work from outside `awaited` could keep a thread long
 * after that is done, or need a lock that it holds. */
static struct loop *join_offer(struct team *team, const struct loop *awaited)
{
    struct loop *found = NULL;
    pthread_mutex_lock(&team->lock);
    for (struct loop *loop = team->offers; loop; loop = loop->older)
        if (loop->next < loop->count && is_within(loop, awaited))
            found = loop;
    if (found)
        found->helpers++;
    pthread_mutex_unlock(&team->lock);
    return found;
}

static void help_until_done(struct team *team, const struct loop *awaited)
{
    for (size_t heard = team->news; awaited->helpers > 0; heard = team->news) {
        struct loop *offer = join_offer(team, awaited);
        if (offer)
            help(team, offer);
        else
            wait_for_news(team, heard);
    }
}

/* The team is always whole, since OpenMP ends the threads that a smaller one leaves out. */
void team_run(struct loop *loop, size_t threads)
{
    struct team team = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    context_root(loop->context)->team = &team;
#pragma omp parallel num_threads((int)threads)
    {
        loop->helpers++;
        help(&team, loop);
        help_until_done(&team, loop);
    }
    context_root(loop->context)->team = NULL;
    pthread_cond_destroy(&team.has_news);
    pthread_mutex_destroy(&team.lock);
}

static void withdraw(struct team *team, const struct loop *loop)
{
    pthread_mutex_lock(&team->lock);
    struct loop **link = &team->offers;
    while (*link != loop)
        link = &(*link)->older;
    *link = loop->older;
    pthread_mutex_unlock(&team->lock);
}

void team_share(struct team *team, struct loop *loop)
{
    loop->outer = team->current[omp_get_thread_num()];
    pthread_mutex_lock(&team->lock);
    loop->older = team->offers;
    team->offers = loop;
    pthread_mutex_unlock(&team->lock);
    announce(team);
    work_in(team, loop);
    withdraw(team, loop);
    help_until_done(team, loop);
}
