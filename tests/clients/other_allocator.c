/* An allocator to preload, as jemalloc would be. glibc's own free() aborts on its blocks. */
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16 };

/* Blocks are never reused, so they start as zeros. Each follows its size, and then a word of 0. */
static char arena[(size_t)1 << 30];
static atomic_size_t used;

void *aligned_alloc(size_t alignment, size_t size)
{
    alignment = alignment < ALIGNMENT ? ALIGNMENT : alignment;
    size_t room = size + alignment + ALIGNMENT;
    size_t start = size < sizeof arena ? atomic_fetch_add(&used, room) : sizeof arena;
    if (start + room > sizeof arena)
        return NULL;
    char *block = arena + start + ALIGNMENT;
    block += -(uintptr_t)block % alignment;
    memcpy(block - ALIGNMENT, &size, sizeof size);
    return block;
}

size_t malloc_usable_size(void *ptr)
{
    size_t size = 0;
    if (ptr)
        memcpy(&size, (char *)ptr - ALIGNMENT, sizeof size);
    return size;
}

void *malloc(size_t size)
{
    return aligned_alloc(ALIGNMENT, size);
}

void *calloc(size_t nmemb, size_t size)
{
    return aligned_alloc(ALIGNMENT, nmemb * size);
}

void *realloc(void *ptr, size_t size)
{
    size_t old_size = malloc_usable_size(ptr);
    void *block = aligned_alloc(ALIGNMENT, size);
    return block && ptr ? memcpy(block, ptr, old_size < size ? old_size : size) : block;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = aligned_alloc(alignment, size);
    return *memptr == NULL;
}

void free(void *ptr)
{
    (void)ptr;
}
