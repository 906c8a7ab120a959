/* A small extension, to show that the judge needs no change for a new kind of problem: floats, a
 * tolerance, untimed steps and a figure beside the CPE. */
#ifndef TESTS_EXTENSION_HALVE_H
#define TESTS_EXTENSION_HALVE_H

#include "harness/rows.h"

enum { HALVE_ID = 0x7000, HALVE_COUNT = 1000 };

typedef void (*halve_fun)(float *values, int count);

#define HALVE_ROW(f, descr) RC_TYPED_ROW(halve_fun, f, HALVE_ID, descr)

#endif
