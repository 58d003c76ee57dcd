/* The texts of the programs' options, as the encoder's settings. */
#ifndef TABLE_OPTIONS_H
#define TABLE_OPTIONS_H

#include "frame/settings.h"

/* As csvm_encoding_parse. The text may be NULL, and has a line for each time that it was given. */
bool parse_setting(csvm_context *context, csvm_encoding *encoding, csvm_setting kind,
                   const char *text, csvm_splitter *split);

#endif
