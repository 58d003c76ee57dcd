#include "base/quota.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Reads the numbers that a file starts with. Those that it lacks become 0. */
static void read_numbers(const char *folder, const char *name, long *numbers, int count)
{
    char path[PATH_MAX];
    char line[64] = "";
    FILE *file =
        snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
    if (file) {
        if (!fgets(line, sizeof line, file))
            line[0] = '\0';
        (void)fclose(file);
    }
    char *next = line;
    for (int i = 0; i < count; i++)
        numbers[i] = strtol(next, &next, 10);
}

static size_t cores_of_group(const char *folder, bool is_unified)
{
    long quota_and_period[2] = {0, 0};
    read_numbers(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", quota_and_period, 2);
    if (!is_unified && quota_and_period[0] > 0)
        read_numbers(folder, "cpu.cfs_period_us", &quota_and_period[1], 1);
    if (quota_and_period[0] <= 0 || quota_and_period[1] <= 0)
        return SIZE_MAX;
    return pieces_of((size_t)quota_and_period[0], (size_t)quota_and_period[1]);
}

static size_t cores_up_from(const char *mount, const char *group, bool is_unified)
{
    char folder[PATH_MAX];
    int root = snprintf(folder, sizeof folder, "%s%s", mount, is_unified ? "" : "/cpu");
    size_t cores = cores_of_group(folder, is_unified);
    snprintf(folder + root, sizeof folder - root, "%.*s", (int)strcspn(group, "\n"), group);
    for (char *slash = NULL; (slash = strrchr(folder + root, '/')); *slash = '\0')
        cores = slash[1] ? smaller(cores, cores_of_group(folder, is_unified)) : cores;
    return cores;
}

/* A line is "number:controllers:group". The unified hierarchy's has no controllers. */
size_t quota_cores(const char *membership, const char *mount)
{
    FILE *file = fopen(membership, "re");
    size_t cores = SIZE_MAX;
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        for (char *name = NULL; rest && (name = strsep(&controllers, ","));)
            if (!*name || strcmp(name, "cpu") == 0)
                cores = smaller(cores, cores_up_from(mount, rest, !*name));
    }
    if (file)
        (void)fclose(file);
    return cores;
}
