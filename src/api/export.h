/* A file that defines functions of csvm.h includes this first, so that they are exported. */
#ifndef API_EXPORT_H
#define API_EXPORT_H

#pragma GCC visibility push(default)
#include "csvm.h"
#pragma GCC visibility pop

#endif
