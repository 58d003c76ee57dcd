/* Where an output's bytes go. A pipe or a device is written directly. A regular file gets a draft,
 * and is not touched until that is whole. The draft then takes its place; or, where that cannot be
 * done or would be noticed, is copied into it. Each function returns an errno, or 0. */
#ifndef IO_DRAFT_H
#define IO_DRAFT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum delivery { WRITTEN_DIRECTLY, NEW_FILE, REPLACES_FILE, COPIED_INTO_FILE };

struct draft {
    int descriptor; /* to write to, or -1 */
    enum delivery delivery;
    bool is_nameless;
    char name[PATH_MAX];      /* of the output, as it was given */
    char target[PATH_MAX];    /* the same with links followed */
    char temporary[PATH_MAX]; /* empty while the draft has no such name */
};

/* A trial changes nothing. It leaves a pipe alone, since its reader would take closing for the end.
 * Discard the draft even if this fails. */
int draft_open(struct draft *draft, const char *path, bool is_trial);
int draft_write(const struct draft *draft, const char *bytes, size_t count);
int draft_deliver(struct draft *draft);
void draft_discard(struct draft *draft);

#endif
