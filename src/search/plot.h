/* The search as an SVG heat map: a panel for each type, at its best epsilon. */
#ifndef SEARCH_PLOT_H
#define SEARCH_PLOT_H

#include "search/search.h"

void plot_search(struct program *program, const struct search *search, const char *title,
                 const char *path);

#endif
