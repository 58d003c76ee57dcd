#include "harness.h"

#include <stdarg.h>

#include "simd/simd.h"
#include "workplace.h"

struct possession {
    void *object;
    void (*release)(void *);
    struct possession *older;
};

struct transcript {
    char *text;
    size_t length;
};

csvm_context *test_context;

static struct possession *newest;
static struct transcript log_heard, warnings_heard;

static void transcribe(void *user, const char *text)
{
    struct transcript *transcript = user;
    size_t length = strlen(text);
    transcript->text = realloc(transcript->text, transcript->length + length + 1);
    require(transcript->text, "no memory");
    memcpy(transcript->text + transcript->length, text, length + 1);
    transcript->length += length;
}

static const char *take_news(struct transcript *transcript)
{
    const char *news = transcript->text ? until_end(transcript->text, free) : "";
    *transcript = (struct transcript){0};
    return news;
}

const char *take_log(void)
{
    return take_news(&log_heard);
}

const char *take_warnings(void)
{
    return take_news(&warnings_heard);
}

void harness_set_up(void)
{
    workplace_enter();
    test_context = csvm_context_new();
    require(test_context, "no memory");
    csvm_context_set_log(test_context, transcribe, &log_heard);
    csvm_context_set_warnings(test_context, transcribe, &warnings_heard);
}

void harness_tear_down(void)
{
    take_log();
    take_warnings();
    while (newest) {
        struct possession *last = newest;
        newest = last->older;
        last->release(last->object);
        free(last);
    }
    csvm_context_free(test_context);
}

void *until_end(void *object, void (*release)(void *))
{
    struct possession *possession = malloc(sizeof *possession);
    if (!object || !possession)
        abort();
    *possession = (struct possession){object, release, newest};
    newest = possession;
    return object;
}

void *scratch(size_t count, size_t size)
{
    void *memory = workplace_aligned(WIDEST_VECTOR, count > 0 ? count * size : 1);
    return memset(memory, 0, count * size);
}

char *format(const char *pattern, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    return until_end(length < 0 ? NULL : text, free);
}

bool same_bits(const double *values, const double *others, size_t count)
{
    return memcmp((const void *)values, (const void *)others, count * sizeof *values) == 0;
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    size_t size = (size_t)ftell(file);
    char *text = scratch(size + 1, 1);
    rewind(file);
    require(fread(text, 1, size, file) == size && fclose(file) == 0, "cannot read %s", path);
    return text;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

uint64_t draw_bits(uint64_t *seed)
{
    uint64_t bits = *seed += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

int draw_below(uint64_t *seed, int limit)
{
    return (int)(draw_bits(seed) % (uint64_t)limit);
}

double draw_between(uint64_t *seed, double least, double most)
{
    return least + (most - least) * ((double)(draw_bits(seed) >> 11) * 0x1p-53);
}

/* A processor that has one of these has those before it. */
static const char *const INSTRUCTION_SETS[] = {"baseline", "avx2", "avx512"};

int instruction_set_count(void)
{
    int count = 1;
    while (count < COUNT(INSTRUCTION_SETS) && simd_named(INSTRUCTION_SETS[count]))
        count++;
    return count;
}

const char *instruction_set(int number)
{
    return INSTRUCTION_SETS[number];
}
