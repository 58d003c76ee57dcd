/* Words, found whatever their letter case and blanks, each with a number. A zeroed dictionary is
 * empty. */
#ifndef TABLE_DICTIONARY_H
#define TABLE_DICTIONARY_H

#include "base/text.h"
#include "data/columns.h"

static const uint32_t NO_WORD = UINT32_MAX;

struct dictionary {
    struct words words; /* by number, as each was first spelled */
    struct dictionary_slot *slots;
    size_t slot_count, key_count;
    struct text key; /* of the last word looked up */
    struct pool storage;
};

/* NO_WORD if it is not there. */
uint32_t dictionary_find(csvm_context *context, struct dictionary *dictionary, const char *word);
/* Finds the word, or gives it the next number. NO_WORD on failure. */
uint32_t dictionary_add(csvm_context *context, struct dictionary *dictionary, const char *word);
/* Makes a word stand for a number, in place of any that it had, but does not list it. */
bool dictionary_alias(csvm_context *context, struct dictionary *dictionary, const char *word,
                      uint32_t number);
/* Adds distinct words to an empty dictionary, with a preset's other spellings too. */
bool dictionary_load(csvm_context *context, struct dictionary *dictionary, struct words words);
void dictionary_free(struct dictionary *dictionary);

#endif
