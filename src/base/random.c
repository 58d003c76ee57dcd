#include "base/random.h"

enum { SHORT_LAG = 3, DISCARDED = 310 };

struct random random_seeded(uint32_t seed)
{
    struct random random = {.recent = {seed ? seed : INT32_MAX - 1}, .position = SHORT_LAG};
    for (size_t i = 1; i < RANDOM_LAG; i++)
        random.recent[i] = (uint32_t)(UINT64_C(16807) * random.recent[i - 1] % INT32_MAX);
    for (size_t i = 0; i < DISCARDED; i++)
        random_next(&random);
    return random;
}

/* s[i] = s[i - 31] + s[i - 3], less its lowest bit. */
uint32_t random_next(struct random *random)
{
    if (random->host)
        return (uint32_t)random->host();
    size_t at = random->position;
    random->position = (at + 1) % RANDOM_LAG;
    random->recent[at] += random->recent[(at + RANDOM_LAG - SHORT_LAG) % RANDOM_LAG];
    return random->recent[at] >> 1;
}

void random_shuffle(struct random *random, uint32_t *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = i + random_next(random) % (count - i);
        uint32_t item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}
