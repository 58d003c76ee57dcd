/* Who runs the chains: this process alone (ranks_one.c), or every rank of an MPI job (ranks_mpi.c).
 * The first rank leads: it alone prints and writes. */
#ifndef SEARCH_RANKS_H
#define SEARCH_RANKS_H

#include "cli/program.h"

/* Returns whether this rank leads. The others wait here until the leader has checked the options
 * and the data, and end here if it fails, so that a fault is reported once and nothing hangs.
 * They are then given the leader's value of `*folds`, which only it can settle. */
bool ranks_start(struct program *program, csvm_folds *folds);

/* `watch` is called often, with the share that is done. */
void ranks_lead(struct program *program, csvm_grid *grid, const size_t *chains, size_t count,
                csvm_progress_callback *watch, void *user);

void ranks_follow(struct program *program, csvm_grid *grid);

#endif
