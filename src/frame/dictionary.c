#include "frame/dictionary.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { FIRST_SLOTS = 16 };

struct dictionary_slot {
    const char *key; /* NULL for an empty slot */
    uint32_t number;
};

bool is_utf8(const char *text)
{
    return utf8proc_decompose((const uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

/* Text that is not UTF-8 keeps all but its ASCII as it is. */
static const char *fold(csvm_context *context, struct text *key, const char *word)
{
    const char *at = word;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    uint8_t *mapped = NULL;
    if (*at && utf8proc_map((const uint8_t *)word, 0, &mapped,
                            UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD) == UTF8PROC_ERROR_NOMEM)
        key->failed = true;
    at = mapped ? (const char *)mapped : word;
    text_clear(key);
    char *to = text_reserve(key, strlen(at));
    for (; to && *at; at++)
        if (*at != ' ')
            *to++ = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    if (to)
        text_end_at(key, to);
    free(mapped);
    return text_check(context, key) ? key->bytes : NULL;
}

/* The slot that holds the key, or the empty one where it would go. The hash is FNV-1a. */
static struct dictionary_slot *slot_of(const struct dictionary *dictionary, const char *key)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (const char *at = key; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001B3;
    size_t mask = dictionary->slot_count - 1;
    size_t at = (hash ^ (hash >> 32)) & mask;
    while (dictionary->slots[at].key && strcmp(dictionary->slots[at].key, key) != 0)
        at = (at + 1) & mask;
    return &dictionary->slots[at];
}

uint32_t dictionary_find(csvm_context *context, struct dictionary *dictionary, const char *word)
{
    if (dictionary->count == 0)
        return NO_WORD;
    const char *key = dictionary->folds ? fold(context, &dictionary->key, word) : word;
    const struct dictionary_slot *slot = key ? slot_of(dictionary, key) : NULL;
    return slot && slot->key ? slot->number : NO_WORD;
}

static bool make_room(csvm_context *context, struct dictionary *dictionary)
{
    if (2 * dictionary->count < dictionary->slot_count)
        return true;
    struct dictionary old = *dictionary;
    size_t count = larger(2 * old.slot_count, FIRST_SLOTS);
    struct dictionary_slot *slots = allocate(context, count, sizeof *slots);
    if (!slots)
        return false;
    dictionary->slots = slots;
    dictionary->slot_count = count;
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].key)
            *slot_of(dictionary, old.slots[i].key) = old.slots[i];
    free(old.slots);
    return true;
}

/* NULL on failure. */
static struct dictionary_slot *claim_slot(csvm_context *context, struct dictionary *dictionary,
                                          const char *word, uint32_t number)
{
    const char *key = dictionary->folds ? fold(context, &dictionary->key, word) : word;
    if (!key || !make_room(context, dictionary))
        return NULL;
    struct dictionary_slot *slot = slot_of(dictionary, key);
    if (!slot->key) {
        *slot = (struct dictionary_slot){pool_string(context, &dictionary->storage, key), number};
        dictionary->count++;
    }
    return slot->key ? slot : NULL;
}

uint32_t dictionary_add(csvm_context *context, struct dictionary *dictionary, const char *word,
                        uint32_t number)
{
    const struct dictionary_slot *slot = claim_slot(context, dictionary, word, number);
    return slot ? slot->number : NO_WORD;
}

void dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->slots);
    text_free(&dictionary->key);
    pool_free(&dictionary->storage);
    *dictionary = (struct dictionary){.folds = dictionary->folds};
}

bool lexicon_add(csvm_context *context, struct lexicon *lexicon, const char *word, uint32_t number)
{
    lexicon->folded.folds = true;
    struct dictionary *both[] = {&lexicon->exact, &lexicon->folded};
    for (size_t i = 0; i < 2; i++) {
        struct dictionary_slot *slot = claim_slot(context, both[i], word, number);
        if (slot && slot->number != number)
            slot->number = AMBIGUOUS;
    }
    return context_ok(context);
}

uint32_t lexicon_find(csvm_context *context, struct lexicon *lexicon, const char *word)
{
    uint32_t number = dictionary_find(context, &lexicon->exact, word);
    return number != NO_WORD ? number : dictionary_find(context, &lexicon->folded, word);
}

void lexicon_free(struct lexicon *lexicon)
{
    dictionary_free(&lexicon->exact);
    dictionary_free(&lexicon->folded);
}
