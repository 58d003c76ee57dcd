#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "port/port.h"

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

struct pool_block {
    struct pool_block *older;
};

/* At least 1, and too large for any allocator if the product overflows. */
static size_t bytes_for(size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return PTRDIFF_MAX / 2;
    return larger(bytes, 1);
}

static void *checked(csvm_context *context, void *block)
{
    if (!block)
        context_record(context, CSVM_NO_MEMORY, "out of memory");
    return block;
}

static char *align_up(char *address, size_t alignment)
{
    return address + (alignment - (uintptr_t)address % alignment) % alignment;
}

void *pool_try(struct pool *pool, size_t bytes)
{
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : ALIGNMENT;
    struct pool_block *block = malloc(sizeof *block + alignment + bytes);
    if (!block)
        return NULL;
    block->older = pool->newest;
    pool->newest = block;
    char *start = align_up((char *)(block + 1), alignment);
    /* Faulting a large block in 4 kB at a time takes longer than filling it. */
    if (bytes >= HUGE_PAGE)
        port_prefer_huge_pages(start, bytes - bytes % HUGE_PAGE);
    return start;
}

void *pool_take(csvm_context *context, struct pool *pool, size_t count, size_t size)
{
    return checked(context, pool_try(pool, bytes_for(count, size)));
}

void *pool_take_zeroed(csvm_context *context, struct pool *pool, size_t count, size_t size)
{
    void *block = pool_take(context, pool, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *pool_copy(csvm_context *context, struct pool *pool, const void *from, size_t count,
                size_t size)
{
    void *block = pool_take(context, pool, count, size);
    return block && count > 0 ? memcpy(block, from, count * size) : block;
}

char *pool_string(csvm_context *context, struct pool *pool, const char *string)
{
    return pool_copy(context, pool, string, strlen(string) + 1, 1);
}

void pool_adopt(struct pool *pool, struct pool *from)
{
    while (from->newest) {
        struct pool_block *block = from->newest;
        from->newest = block->older;
        block->older = pool->newest;
        pool->newest = block;
    }
}

void pool_free(struct pool *pool)
{
    while (pool->newest) {
        struct pool_block *block = pool->newest;
        pool->newest = block->older;
        free(block);
    }
}

void *allocate(csvm_context *context, size_t count, size_t size)
{
    return checked(context, calloc(1, bytes_for(count, size)));
}

void *resize(csvm_context *context, void *block, size_t count, size_t size)
{
    return checked(context, realloc(block, bytes_for(count, size)));
}
