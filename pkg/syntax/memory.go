package syntax

/*
#include <stdlib.h>
#if defined(__GLIBC__)
#include <malloc.h>
static void release(void) { malloc_trim(0); }
#elif defined(__APPLE__)
#include <malloc/malloc.h>
static void release(void) { malloc_zone_pressure_relief(NULL, 0); }
#else
static void release(void) {}
#endif
*/
import "C"

// ReleaseMemory gives the system what past parses used, which the C allocator would otherwise keep.
func ReleaseMemory() { C.release() }
