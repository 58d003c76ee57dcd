/* The rings of words that have names. */
#ifndef DATA_PRESETS_H
#define DATA_PRESETS_H

#include "csvm.h"

/* In any letter case. NULL if there is none. */
const csvm_preset *preset_named(const char *name);

/* The one that has just these words, in either spelling, or NULL. */
const csvm_preset *preset_with(const char *const *words, size_t count);

#endif
