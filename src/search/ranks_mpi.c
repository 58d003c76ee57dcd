/* A follower sends the results that it has and asks for one chain for each of its threads; an empty
 * answer ends it. The leader works too, and answers from its progress callback. */
#include <mpi.h>
#include <stdlib.h>

#include "search/ranks.h"

enum { LEADER = 0, TAG = 1 };

/* Before the work, the followers can be told to stop. During it, only an abort reaches them. */
static enum { CHECKING, WORKING, FINISHED } stage;
static csvm_folds *settled_folds;

struct dealer {
    struct program *program;
    csvm_grid *grid;
    const size_t *chains;
    size_t count, dealt;
    int followers; /* that have not been ended */
    csvm_progress_callback *watch;
    void *user;
};

/* The leader's arguments count, and every rank gets them. */
static bool share_word(bool goes_on)
{
    int word[] = {goes_on, (int)*settled_folds};
    MPI_Bcast(word, 2, MPI_INT, LEADER, MPI_COMM_WORLD);
    *settled_folds = (csvm_folds)word[1];
    return word[0];
}

static void leave(int status)
{
    if (stage == WORKING && status != EXIT_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, status);
    if (stage == CHECKING)
        share_word(false);
    MPI_Finalize();
}

bool ranks_start(struct program *program, csvm_folds *folds)
{
    *folds = CSVM_USUAL_FOLDS;
    settled_folds = folds;
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    program->before_exit = leave;
    if (rank == LEADER)
        return true;
    bool goes_on = share_word(false);
    stage = WORKING;
    if (!goes_on)
        exit(program_finish(program));
    return false;
}

/* A request is how many chains are wanted, and then each finished chain's number and results. */
static size_t entry_size(const csvm_grid *grid)
{
    return 1 + csvm_grid_result_size(grid);
}

static size_t deal(struct dealer *dealer, size_t wanted)
{
    size_t left = dealer->count - dealer->dealt;
    size_t count = wanted < left ? wanted : left;
    dealer->dealt += count;
    return count;
}

static void answer(struct dealer *dealer, const MPI_Status *status)
{
    int length = 0;
    MPI_Get_count(status, MPI_DOUBLE, &length);
    double *request = program_allocate(dealer->program, (size_t)length, sizeof *request);
    MPI_Recv(request, length, MPI_DOUBLE, status->MPI_SOURCE, TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    for (const double *entry = request + 1; entry < request + length;
         entry += entry_size(dealer->grid))
        csvm_grid_import(dealer->grid, (size_t)entry[0], entry + 1);
    const size_t *first = dealer->chains + dealer->dealt;
    size_t count = deal(dealer, (size_t)request[0]);
    MPI_Send(first, (int)(count * sizeof *first), MPI_BYTE, status->MPI_SOURCE, TAG,
             MPI_COMM_WORLD);
    dealer->followers -= count == 0;
    free(request);
}

static int serve(void *user, double done)
{
    struct dealer *dealer = user;
    int is_waiting = false;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &is_waiting, &status);
    if (is_waiting)
        answer(dealer, &status);
    done = (double)csvm_grid_chains_done(dealer->grid) / (double)(dealer->count + !dealer->count);
    return dealer->watch(dealer->user, done);
}

void ranks_lead(struct program *program, csvm_grid *grid, const size_t *chains, size_t count,
                csvm_progress_callback *watch, void *user)
{
    struct dealer dealer = {program, grid, chains, count, .watch = watch, .user = user};
    MPI_Comm_size(MPI_COMM_WORLD, &dealer.followers);
    dealer.followers--;
    share_word(true);
    stage = WORKING;
    size_t wanted = dealer.followers > 0 ? (size_t)csvm_context_threads(program->context) : count;
    csvm_context_set_progress(program->context, serve, &dealer);
    while (dealer.dealt < count) {
        const size_t *first = chains + dealer.dealt;
        program_check(program, csvm_grid_run(program->context, grid, first, deal(&dealer, wanted)));
    }
    csvm_context_set_progress(program->context, NULL, NULL);
    while (dealer.followers > 0) {
        MPI_Probe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        serve(&dealer, 0);
    }
    stage = FINISHED;
}

void ranks_follow(struct program *program, csvm_grid *grid)
{
    size_t wanted = (size_t)csvm_context_threads(program->context);
    size_t *chains = program_allocate(program, wanted, sizeof *chains);
    double *request = program_allocate(program, 1 + wanted * entry_size(grid), sizeof *request);
    size_t count = 0;
    request[0] = (double)wanted;
    do {
        MPI_Status status;
        int bytes = 0;
        MPI_Sendrecv(request, (int)(1 + count * entry_size(grid)), MPI_DOUBLE, LEADER, TAG, chains,
                     (int)(wanted * sizeof *chains), MPI_BYTE, LEADER, TAG, MPI_COMM_WORLD,
                     &status);
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        count = (size_t)bytes / sizeof *chains;
        program_check(program, csvm_grid_run(program->context, grid, chains, count));
        for (size_t i = 0; i < count; i++) {
            double *entry = request + 1 + i * entry_size(grid);
            entry[0] = (double)chains[i];
            csvm_grid_export(grid, chains[i], entry + 1);
        }
    } while (count > 0);
    free(request);
    free(chains);
}
