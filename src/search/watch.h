/* Running the search: as chains finish, their points are recorded at once and printed in order. */
#ifndef SEARCH_WATCH_H
#define SEARCH_WATCH_H

#include "cli/progress.h"
#include "search/record.h"

/* Does the points that were not resumed. */
void watch_search(struct record *record, csvm_grid *grid, struct progress *progress);

#endif
