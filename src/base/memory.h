/* Allocation. A failure is recorded in the context, so that a function can ask for several blocks
 * and check once. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#include "base/context.h"

/* Blocks that are released together. A zeroed pool is empty. One thread at a time may use it. */
struct pool {
    struct pool_block *newest;
};

/* A block aligned for any vector and not initialised, or NULL. */
void *pool_take(csvm_context *context, struct pool *pool, size_t count, size_t size);
void *pool_take_zeroed(csvm_context *context, struct pool *pool, size_t count, size_t size);
void *pool_copy(csvm_context *context, struct pool *pool, const void *from, size_t count,
                size_t size);
char *pool_string(csvm_context *context, struct pool *pool, const char *string);
/* As pool_take, for memory that the caller can do without. */
void *pool_try(struct pool *pool, size_t bytes);
/* Moves the blocks of `from` into `pool`. */
void pool_adopt(struct pool *pool, struct pool *from);
void pool_free(struct pool *pool);

/* calloc and realloc. A block that cannot be resized stays as it was, and NULL is returned. */
void *allocate(csvm_context *context, size_t count, size_t size);
void *resize(csvm_context *context, void *block, size_t count, size_t size);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* How many pieces of `size` cover `count` things. */
static inline size_t pieces_of(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

#endif
