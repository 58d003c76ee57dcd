#include "base/team.h"

#include <sched.h>
#include <stdlib.h>

/* In seconds. An idle thread yields its core, and sleeps only after a time that outlasts a solver's
 * serial steps, since waking is slow. One that waits for a loop's last items spins first: on a busy
 * machine, a yield would cost it far more than those items take. */
static const double SPIN_TIME = 50e-6, YIELD_TIME = 4e-3;

/* Linux's usual size. Other systems give a thread as little as 128 kB. */
enum { STACK_BYTES = 8 << 20 };

struct member {
    struct team *team;
    pthread_t thread;
};

struct team {
    pthread_mutex_t lock;
    pthread_cond_t has_news;
    atomic_size_t news; /* counts offers, the ends of loops and dismissal */
    atomic_bool is_dismissed;
    struct loop *offers; /* the newest first */
    struct team *next_spare;
    size_t size, started;
    struct member members[]; /* the threads that were started */
};

static pthread_once_t fork_is_handled = PTHREAD_ONCE_INIT;
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static struct team *spares;

static _Thread_local const struct member *self; /* NULL in a thread of the host */
static _Thread_local struct loop *innermost;

void loop_take_items(struct loop *loop)
{
    for (size_t item = loop->next++; item < loop->count; item = loop->next++) {
        if (!context_advance(loop->context, 0))
            loop->next = loop->count;
        else
            loop->body(loop->job, item);
    }
}

static void work_in(struct loop *loop)
{
    struct loop *before = innermost;
    innermost = loop;
    loop_take_items(loop);
    innermost = before;
}

static void announce(struct team *team)
{
    pthread_mutex_lock(&team->lock);
    team->news++;
    pthread_cond_broadcast(&team->has_news);
    pthread_mutex_unlock(&team->lock);
}

static void wait_for_news(struct team *team, size_t heard, double spin_time)
{
    double start = seconds_now();
    double waited = 0;
    while (team->news == heard && (waited = seconds_now() - start) < YIELD_TIME)
        if (waited >= spin_time)
            sched_yield();
    if (team->news != heard)
        return;
    pthread_mutex_lock(&team->lock);
    while (team->news == heard)
        pthread_cond_wait(&team->has_news, &team->lock);
    pthread_mutex_unlock(&team->lock);
}

/* Every loop is within NULL. */
static bool is_within(const struct loop *loop, const struct loop *awaited)
{
    while (loop && loop != awaited)
        loop = loop->outer;
    return loop == awaited;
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

static void help_or_wait(struct team *team, const struct loop *awaited, size_t heard)
{
    struct loop *offer = join_offer(team, awaited);
    if (!offer) {
        wait_for_news(team, heard, awaited ? SPIN_TIME : 0);
        return;
    }
    work_in(offer);
    if (--offer->helpers == 0) /* its owner may now free it */
        announce(team);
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
    loop->outer = innermost;
    pthread_mutex_lock(&team->lock);
    loop->older = team->offers;
    team->offers = loop;
    pthread_mutex_unlock(&team->lock);
    announce(team);
    work_in(loop);
    withdraw(team, loop);
    for (size_t heard = team->news; loop->helpers > 0; heard = team->news)
        help_or_wait(team, loop, heard);
}

size_t team_member_number(const struct team *team)
{
    return self && self->team == team ? 1 + (size_t)(self - team->members) : 0;
}

static void *serve(void *member)
{
    self = member;
    struct team *team = self->team;
    for (size_t heard = team->news; !team->is_dismissed; heard = team->news)
        help_or_wait(team, NULL, heard);
    return NULL;
}

static struct team *start_team(size_t size)
{
    struct team *team = calloc(1, sizeof *team + (size - 1) * sizeof *team->members);
    if (!team)
        return NULL;
    team->size = size;
    pthread_mutex_init(&team->lock, NULL);
    pthread_cond_init(&team->has_news, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (; team->started < size - 1; team->started++) {
        struct member *member = &team->members[team->started];
        member->team = team;
        if (pthread_create(&member->thread, &attributes, serve, member) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    return team;
}

static void dismiss(struct team *team)
{
    team->is_dismissed = true;
    announce(team);
    for (size_t i = 0; i < team->started; i++)
        pthread_join(team->members[i].thread, NULL);
    pthread_cond_destroy(&team->has_news);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

/* A spare of that size, or else the one that has been idle longest, or else NULL. */
static struct team *take_spare(size_t size)
{
    pthread_mutex_lock(&spares_lock);
    struct team **link = &spares;
    while (*link && (*link)->size != size && (*link)->next_spare)
        link = &(*link)->next_spare;
    struct team *team = *link;
    if (team)
        *link = team->next_spare;
    pthread_mutex_unlock(&spares_lock);
    return team;
}

/* Python warns of a fork beside other threads, even idle ones, and some emulators break. */
static void dismiss_spares(void)
{
    for (struct team *team = NULL; (team = take_spare(0));)
        dismiss(team);
}

/* A child has none of its parent's threads. One of them may have given a team back meanwhile, or
 * held the lock. */
static void forget_spares(void)
{
    pthread_mutex_init(&spares_lock, NULL);
    spares = NULL;
}

static void handle_fork(void)
{
    pthread_atfork(dismiss_spares, NULL, forget_spares);
}

/* A spare of the wrong size is replaced, so there are never more teams than callers at one time. */
struct team *team_borrow(size_t size)
{
    pthread_once(&fork_is_handled, handle_fork);
    struct team *team = take_spare(size);
    if (team && team->size == size)
        return team;
    if (team)
        dismiss(team);
    return start_team(size);
}

void team_give_back(struct team *team)
{
    pthread_mutex_lock(&spares_lock);
    team->next_spare = spares;
    spares = team;
    pthread_mutex_unlock(&spares_lock);
}
