#include "search/ranks.h"

#include <stdlib.h>

/* Under mpirun, each copy of this program would do the whole search, into the same files. */
bool ranks_start(struct program *program, csvm_folds *folds)
{
    *folds = CSVM_USUAL_FOLDS;
    const char *ranks = getenv("OMPI_COMM_WORLD_SIZE");
    if (ranks && strtol(ranks, NULL, 10) > 1)
        program_fail(program, "this svm-grid was built without MPI; build it with make MPI=1");
    return true;
}

void ranks_lead(struct program *program, csvm_grid *grid, const size_t *chains, size_t count,
                csvm_progress_callback *watch, void *user)
{
    csvm_context_set_progress(program->context, watch, user);
    program_check(program, csvm_grid_run(program->context, grid, chains, count));
    csvm_context_set_progress(program->context, NULL, NULL);
}

void ranks_follow(struct program *program, csvm_grid *grid)
{
    (void)grid;
    program_fail(program, "without MPI there is no leader to follow");
}
