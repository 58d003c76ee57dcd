/* How the threads of one OpenMP region share nested loops. OpenMP's own tasks would do, but its
 * idle threads spin without yielding, and then two jobs on the same cores take over three times as
 * long. */
#ifndef BASE_TEAM_H
#define BASE_TEAM_H

#include "base/parallel.h"

struct loop {
    csvm_context *context;
    parallel_body *body;
    void *job;
    size_t count;
    atomic_size_t next;
    atomic_size_t helpers; /* threads that are in it, besides its owner */
    struct loop *outer;    /* the loop in whose body it was started */
    struct loop *older;    /* in the team's list */
};

/* Runs items on this thread until none is left, or the context fails. */
void loop_take_items(struct loop *loop);

/* Starts a team for an outermost loop, and returns when all its threads are done. */
void team_run(struct loop *loop, size_t threads);

/* Runs a loop from within the team, with any threads that are idle. */
void team_share(struct team *team, struct loop *loop);

#endif
