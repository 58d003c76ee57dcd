/* Strings, each with a number. A zeroed dictionary is empty, and exact. */
#ifndef FRAME_DICTIONARY_H
#define FRAME_DICTIONARY_H

#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

static const uint32_t NO_WORD = UINT32_MAX, AMBIGUOUS = UINT32_MAX - 1;

struct dictionary {
    bool folds; /* it ignores letter case, Unicode form and blanks */
    size_t count, slot_count;
    struct dictionary_slot *slots;
    struct text key; /* the last one that was folded */
    struct pool storage;
};

/* NO_WORD if it is not there. */
uint32_t dictionary_find(csvm_context *context, struct dictionary *dictionary, const char *word);
/* The word's number, which becomes `number` if it has none yet. NO_WORD on failure. */
uint32_t dictionary_add(csvm_context *context, struct dictionary *dictionary, const char *word,
                        uint32_t number);
void dictionary_free(struct dictionary *dictionary);

/* Names or words, found as they are spelled, or else in any spelling that only one of them has. */
struct lexicon {
    struct dictionary exact, folded;
};

bool lexicon_add(csvm_context *context, struct lexicon *lexicon, const char *word, uint32_t number);
/* NO_WORD, or AMBIGUOUS if it could have several numbers. */
uint32_t lexicon_find(csvm_context *context, struct lexicon *lexicon, const char *word);
void lexicon_free(struct lexicon *lexicon);

bool is_utf8(const char *text);

#endif
