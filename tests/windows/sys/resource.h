/* So that a suite compiles though one of its tests measures memory. skipped.txt lists those. */
struct rusage {
    long ru_maxrss;
};
#define getrusage(who, usage) (*(usage) = (struct rusage){0}, -1)
