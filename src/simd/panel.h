/* Vector loops for dense linear algebra on panels. A panel is a run of lines, each TILE_BYTES long,
 * as the tile loops write them, and a square is as many lines as a line has values. A strip is a
 * run of short lines, of STRIP_COLUMNS values each. */
#ifndef SIMD_PANEL_H
#define SIMD_PANEL_H

#include "simd/simd.h"

enum { STRIP_COLUMNS = 16 };

struct panel_loops {
    /* square -= a' b, for panels of `depth` lines. */
    void (*subtract_product)(const void *a, const void *b, size_t depth, void *square);
    /* The square becomes U, upper triangular with U' U as it was. False if a pivot is not above 0.
     */
    bool (*factor)(void *square);
    /* square = U'^-1 square */
    void (*divide)(const void *u, void *square);

    /* to -= a' from, where `a` and `from` have `depth` lines and `to` a square's worth. */
    void (*subtract_forward)(const void *a, const void *from, size_t depth, void *to);
    /* to -= a from, where `a` and `to` have `depth` lines and `from` a square's worth. */
    void (*subtract_backward)(const void *a, const void *from, size_t depth, void *to);
    /* strip = U'^-1 strip, and U^-1 strip. */
    void (*solve_forward)(const void *u, void *strip);
    void (*solve_backward)(const void *u, void *strip);

    /* values /= the roots of squared distances, over `depth` lines; 0 where a distance is 0. */
    void (*divide_by_distances)(void *values, const void *squares, size_t depth);
};

#endif
