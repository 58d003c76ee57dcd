/* One thread's means of computing kernel values: load a tile of target points, then pass any
 * number of source points over it. Training and prediction both come down to this. */
#ifndef KERNEL_WORKSPACE_H
#define KERNEL_WORKSPACE_H

#include "kernel/points.h"

/* Sources per pass, so that their lines stay in the first-level cache between the loops. */
enum { CHUNK_SOURCES = 48 };

/* 0, 1, 2 ... */
extern const uint32_t FIRST_POINTS[MOST_TILE_POINTS];

struct workspace {
    const struct tile_loops *loops;
    struct kernel_formula formula; /* set by the caller, who may change it */
    struct tile tile;
    bool is_packed; /* not until dot products are needed */
    const struct points *targets;
    struct point_list loaded;
    uint32_t loaded_points[MOST_TILE_POINTS];
    struct point_table converted; /* room for a tile's worth of borrowed points */
    /* A point of greater norm lies so far from the centre that, in single precision, its distance
     * to another such must be worked out from their rows. */
    double outlying_norm;
    size_t computed;            /* values, so far */
    void *chunk[CHUNK_SOURCES]; /* a line each */
    struct cursor cursors[2];   /* for a pair that is worked out from its rows */
    struct pool storage;
};

/* For tiles of these targets. */
bool workspace_open(csvm_context *context, struct workspace *workspace, const struct simd *simd,
                    const struct points *targets);
void workspace_close(struct workspace *workspace);

/* `which` lists from 1 to tile_points() targets. */
void workspace_load(struct workspace *workspace, const uint32_t *which, size_t count);
/* The same for targets first, first + 1 ... */
void workspace_load_run(struct workspace *workspace, size_t first, size_t count);

/* rows[s][t] = K(source which[s], target t). Each row gets a whole line. */
void workspace_values(struct workspace *workspace, const struct points *sources,
                      const uint32_t *which, size_t count, void *const *rows);

/* Its two halves, for any kernel but the precomputed one. `dots` may be `rows`. */
void workspace_dots(struct workspace *workspace, const struct points *sources,
                    const uint32_t *which, size_t count, void *const *rows);
void workspace_apply(struct workspace *workspace, const struct points *sources,
                     const uint32_t *which, size_t count, void *const *dots, void *const *rows);

/* Sources, each with a weight for every output. */
struct terms {
    const uint32_t *which;
    size_t count;
    size_t outputs;
    const double *const *weights; /* weights[k][first + s] belongs to which[s] */
    size_t first;
};

/* sums[k][t] += sum over s of weights[k][s] K(source s, target t), for a whole line of t. */
void workspace_add(struct workspace *workspace, const struct points *sources,
                   const struct terms *terms, double *const *sums);

/* The same for `count` terms from `start` on, whose kernel values are known. */
void workspace_combine(const struct workspace *workspace, void *const *rows,
                       const struct terms *terms, size_t start, size_t count, double *const *sums);

#endif
