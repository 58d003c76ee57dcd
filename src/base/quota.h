/* A container or a batch job may see every core, but be allowed the time of only a few. */
#ifndef BASE_QUOTA_H
#define BASE_QUOTA_H

#include <stddef.h>

/* The least quota, in cores and rounded up, of the control groups from this process's own up to the
 * root; SIZE_MAX for none. `membership` is /proc/self/cgroup, and `mount` is /sys/fs/cgroup. */
size_t quota_cores(const char *membership, const char *mount);

#endif
