/* Random numbers for shuffles. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

enum { RANDOM_LAG = 31 };

struct random {
    int (*host)(void); /* if set, numbers come from this instead: svm.h promises rand() */
    uint32_t recent[RANDOM_LAG];
    size_t position;
};

/* The stream that glibc's rand() gives after srand(seed), on every platform; but glibc takes
 * 0 for 1, and here 0 has a stream of its own. */
struct random random_seeded(uint32_t seed);

/* From 0 to 2^31 - 1. */
uint32_t random_next(struct random *random);

/* LIBSVM's shuffle, which draws once for every item, the last one too. */
void random_shuffle(struct random *random, uint32_t *items, size_t count);

#endif
