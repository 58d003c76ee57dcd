#include "kernel/cache.h"

#include <math.h>

struct page_state {
    uint32_t *entry; /* the directory entry that holds this page's number + 1 */
    uint16_t holders;
    bool ready, recently_used;
};

void cache_open(struct cache *cache, double budget_bytes, size_t page_bytes, size_t most_pages)
{
    *cache = (struct cache){.page_bytes = page_bytes};
    pthread_mutex_init(&cache->lock, NULL);
    size_t cost = page_bytes + sizeof *cache->states;
    size_t pages = (size_t)fmin(fmax(budget_bytes, 0) / (double)cost,
                                (double)smaller(most_pages, UINT32_MAX - 1));
    while (pages > 0 && !(cache->pages = pool_try(&cache->storage, pages * cost)))
        pages /= 2;
    cache->capacity = pages;
    if (pages > 0)
        cache->states = (void *)(cache->pages + pages * page_bytes);
}

void cache_close(struct cache *cache)
{
    pthread_mutex_destroy(&cache->lock);
    pool_free(&cache->storage);
}

/* The clock rule: a page that was used since the hand last passed gets a second chance. */
static struct page_state *free_page(struct cache *cache)
{
    if (cache->used < cache->capacity)
        return &cache->states[cache->used++];
    for (size_t tries = 0; tries < 2 * cache->capacity; tries++) {
        struct page_state *state = &cache->states[cache->hand];
        cache->hand = cache->hand + 1 == cache->capacity ? 0 : cache->hand + 1;
        if (state->holders == 0 && !state->recently_used) {
            *state->entry = 0;
            return state;
        }
        state->recently_used = false;
    }
    return NULL;
}

static char *page_of(const struct cache *cache, const struct page_state *state)
{
    return cache->pages + (size_t)(state - cache->states) * cache->page_bytes;
}

/* A page that another thread is still filling is passed over: computing is as quick as waiting. */
static void hold_ready_pages(struct cache *cache, const uint32_t *directory,
                             const uint32_t *sources, struct lease *lease)
{
    for (size_t s = 0; s < lease->count; s++) {
        uint32_t entry = directory[sources[s]];
        struct page_state *state = entry ? &cache->states[entry - 1] : NULL;
        lease->ready[s] = state && state->ready;
        lease->pages[s] = lease->ready[s] ? page_of(cache, state) : NULL;
        if (lease->ready[s]) {
            state->holders++;
            state->recently_used = true;
        }
    }
}

static void hold_new_pages(struct cache *cache, uint32_t *directory, const uint32_t *sources,
                           struct lease *lease)
{
    for (size_t s = 0; s < lease->count; s++) {
        uint32_t *entry = &directory[sources[s]];
        if (*entry)
            continue;
        struct page_state *state = free_page(cache);
        if (!state)
            return;
        *state = (struct page_state){.entry = entry, .holders = 1};
        *entry = (uint32_t)(state - cache->states) + 1;
        lease->pages[s] = page_of(cache, state);
    }
}

void cache_acquire(struct cache *cache, uint32_t *directory, const uint32_t *sources, size_t count,
                   enum cache_use use, struct lease *lease)
{
    lease->count = count;
    pthread_mutex_lock(&cache->lock);
    hold_ready_pages(cache, directory, sources, lease);
    if (use == NEW_PAGES_TOO)
        hold_new_pages(cache, directory, sources, lease);
    pthread_mutex_unlock(&cache->lock);
}

void cache_release(struct cache *cache, const struct lease *lease)
{
    pthread_mutex_lock(&cache->lock);
    for (size_t s = 0; s < lease->count; s++) {
        if (!lease->pages[s])
            continue;
        struct page_state *state =
            &cache->states[(size_t)(lease->pages[s] - cache->pages) / cache->page_bytes];
        state->holders--;
        state->ready = true;
    }
    pthread_mutex_unlock(&cache->lock);
}
