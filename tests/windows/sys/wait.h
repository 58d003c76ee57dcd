/* So that a suite compiles though one of its tests forks. skipped.txt lists those tests. */
#define waitpid(child, status, options) (-1)
