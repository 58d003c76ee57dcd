#include "table/dictionary.h"

#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "data/presets.h"

enum { FIRST_SLOTS = 16 };

struct dictionary_slot {
    const char *key; /* NULL for an empty slot */
    uint32_t number;
};

/* Bytes that are not UTF-8 stay as they are. */
static char *fold_unicode(const char *word, char *to)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(unicode);
    for (size_t left = strlen(word), length = 0; left > 0; left -= length, word += length) {
        wchar_t letter = 0;
        length = mbrtowc(&letter, word, left, &(mbstate_t){0});
        if (length > left) {
            *to++ = *word;
            length = 1;
        } else if (letter != L' ') {
            to += wcrtomb(to, (wchar_t)towlower((wint_t)letter), &(mbstate_t){0});
        }
    }
    uselocale(previous);
    if (unicode)
        freelocale(unicode);
    return to;
}

static const char *make_key(csvm_context *context, struct text *key, const char *word)
{
    text_clear(key);
    char *to = text_reserve(key, 2 * strlen(word) + MB_LEN_MAX);
    if (!text_check(context, key))
        return NULL;
    for (; *word && (unsigned char)*word < 0x80; word++)
        if (*word != ' ')
            *to++ = (char)(*word >= 'A' && *word <= 'Z' ? *word - 'A' + 'a' : *word);
    text_end_at(key, *word ? fold_unicode(word, to) : to);
    return key->bytes;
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
    const char *key = make_key(context, &dictionary->key, word);
    const struct dictionary_slot *slot = key && dictionary->slots ? slot_of(dictionary, key) : NULL;
    return slot && slot->key ? slot->number : NO_WORD;
}

static bool make_room(csvm_context *context, struct dictionary *dictionary)
{
    struct dictionary old = *dictionary;
    if (2 * old.key_count < old.slot_count)
        return true;
    size_t count = larger(2 * old.slot_count, FIRST_SLOTS);
    const char **items = resize(context, old.words.items, count / 2, sizeof *items);
    struct dictionary_slot *slots = items ? allocate(context, count, sizeof *slots) : NULL;
    dictionary->words.items = items ? items : old.words.items;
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

bool dictionary_alias(csvm_context *context, struct dictionary *dictionary, const char *word,
                      uint32_t number)
{
    const char *key = make_key(context, &dictionary->key, word);
    if (!key || !make_room(context, dictionary))
        return false;
    struct dictionary_slot *slot = slot_of(dictionary, key);
    dictionary->key_count += !slot->key;
    *slot = (struct dictionary_slot){pool_string(context, &dictionary->storage, key), number};
    return slot->key != NULL;
}

uint32_t dictionary_add(csvm_context *context, struct dictionary *dictionary, const char *word)
{
    uint32_t number = dictionary_find(context, dictionary, word);
    if (number != NO_WORD)
        return number;
    number = (uint32_t)dictionary->words.count;
    const char *copy = pool_string(context, &dictionary->storage, word);
    if (!copy || !dictionary_alias(context, dictionary, word, number))
        return NO_WORD;
    dictionary->words.items[dictionary->words.count++] = copy;
    return number;
}

bool dictionary_load(csvm_context *context, struct dictionary *dictionary, struct words words)
{
    for (size_t i = 0; i < words.count; i++)
        if (dictionary_add(context, dictionary, words.items[i]) != i)
            return fail(context, CSVM_BAD_OPTION, "'%s' is listed twice", words.items[i]);
    const csvm_preset *preset = preset_with(words.items, words.count);
    for (uint32_t i = 0; preset && preset->long_words && i < words.count; i++)
        if (!dictionary_alias(context, dictionary, preset->words[i], i) ||
            !dictionary_alias(context, dictionary, preset->long_words[i], i))
            return false;
    return true;
}

void dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->words.items);
    free(dictionary->slots);
    text_free(&dictionary->key);
    pool_free(&dictionary->storage);
}
