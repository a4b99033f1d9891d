/* hello.c for any library of MPICH's family, which takes its leave as finalize.h describes. */
#define LEAVES_BY_ITSELF
#include "hello.c"
