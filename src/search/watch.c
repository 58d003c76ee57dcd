#include "search/watch.h"

#include <math.h>
#include <stdlib.h>

#include "search/ranks.h"

struct watch {
    struct record *record;
    const csvm_grid *grid;
    struct progress *progress;
    size_t chains_seen;
    size_t printed; /* points */
};

static void collect(struct watch *watch, struct point *point)
{
    double score = NAN;
    point->state = csvm_grid_score(watch->grid, point->at, &score);
    if (isnan(score))
        return;
    /* grid.py compares the rates that svm-train prints. */
    char printed[SPELLING_SIZE];
    snprintf(printed, sizeof printed, "%g", score);
    point->rate = strtod(printed, NULL);
    record_append(watch->record, point);
}

static void print_point(const struct watch *watch, const struct point *point)
{
    struct search *search = watch->record->search;
    FILE *report = watch->record->program->report;
    char name[LINE_SIZE];
    progress_wipe(watch->progress);
    if (point->state != CSVM_POINT_FAILED)
        search_report(search, point, report);
    if (point->state == CSVM_POINT_DONE)
        return;
    search_name_point(search, point, name);
    fflush(report);
    fprintf(stderr, "WARNING: %s %s\n", name,
            point->state == CSVM_POINT_FAILED ? "failed: its numbers overflow"
                                              : "did not converge, so it is not a candidate");
}

static void catch_up(struct watch *watch)
{
    struct search *search = watch->record->search;
    for (size_t i = watch->printed; i < search->count; i++)
        if (search->points[i].state == CSVM_POINT_PENDING)
            collect(watch, &search->points[i]);
    for (; watch->printed < search->count &&
           search->points[watch->printed].state != CSVM_POINT_PENDING;
         watch->printed++)
        if (!search->points[watch->printed].is_resumed)
            print_point(watch, &search->points[watch->printed]);
    fflush(watch->record->program->report);
}

static int on_progress(void *user, double done)
{
    struct watch *watch = user;
    size_t chains = csvm_grid_chains_done(watch->grid);
    if (chains > watch->chains_seen)
        catch_up(watch);
    watch->chains_seen = chains;
    progress_draw(watch->progress, done);
    return 0;
}

/* In the order in which they are printed. `chains` has room for them all. */
static size_t list_chains(struct program *program, const struct search *search,
                          const csvm_grid *grid, size_t *chains)
{
    bool *is_listed = program_allocate(program, csvm_grid_chains(grid), sizeof *is_listed);
    size_t count = 0;
    for (const struct point *point = search->points; point < search->points + search->count;
         point++) {
        size_t first = csvm_grid_first_chain(grid, point->at);
        if (point->is_resumed || is_listed[first])
            continue;
        is_listed[first] = true;
        for (size_t fold = 0; fold < csvm_grid_folds(grid); fold++)
            chains[count++] = first + fold;
    }
    free(is_listed);
    return count;
}

void watch_search(struct record *record, csvm_grid *grid, struct progress *progress)
{
    struct watch watch = {record, grid, progress, 0, 0};
    size_t *chains = program_allocate(record->program, csvm_grid_chains(grid), sizeof *chains);
    size_t count = list_chains(record->program, record->search, grid, chains);
    ranks_lead(record->program, grid, chains, count, on_progress, &watch);
    catch_up(&watch);
    progress_wipe(progress);
    free(chains);
}
