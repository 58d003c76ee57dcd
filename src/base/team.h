/* A team is the caller of an outermost loop and some threads, which share that loop and all those
 * within it. Its threads are kept for the next loop. */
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
    struct loop *older;    /* in the team's list of offers */
};

/* Runs items on this thread until none is left, or the context fails. */
void loop_take_items(struct loop *loop);

/* A team of `size`, counting the caller, or fewer if threads cannot be started. NULL if there is no
 * memory. It is the caller's alone until it is given back. */
struct team *team_borrow(size_t size);
void team_give_back(struct team *team);

/* Runs a loop with any of the team's threads that are idle. It waits only for those that join. */
void team_share(struct team *team, struct loop *loop);

/* This thread's number in the team: 0 for the one that borrowed it. */
size_t team_member_number(const struct team *team);

#endif
