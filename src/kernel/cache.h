/* Measures (dot products or distances) kept between uses, within a budget, for all threads and
 * sub-problems of a call. The points are cut into segments, and a page holds one source's values
 * over one segment. */
#ifndef KERNEL_CACHE_H
#define KERNEL_CACHE_H

#include <stdint.h>

#include "base/memory.h"

/* The most pages that one thread holds at a time. */
enum { MOST_LEASES = 240 };

struct cache {
    pthread_mutex_t lock;
    size_t page_bytes;
    size_t capacity, used; /* in pages */
    size_t hand;           /* the next page to consider for eviction */
    char *pages;
    struct page_state *states;
    struct pool storage;
};

/* The pages of some sources over one segment, which stay in the cache until they are released. */
struct lease {
    size_t count;
    char *pages[MOST_LEASES]; /* NULL where the cache has no room */
    bool ready[MOST_LEASES];  /* otherwise the holder must fill the page */
};

/* Memory is touched only as it is used. If the budget cannot be had, the cache is smaller. */
void cache_open(struct cache *cache, double budget_bytes, size_t page_bytes, size_t most_pages);
void cache_close(struct cache *cache);

enum cache_use { READY_PAGES_ONLY, NEW_PAGES_TOO };

/* `directory` is the caller's: for one segment, an entry per source, at first 0. */
void cache_acquire(struct cache *cache, uint32_t *directory, const uint32_t *sources, size_t count,
                   enum cache_use use, struct lease *lease);
void cache_release(struct cache *cache, const struct lease *lease);

#endif
