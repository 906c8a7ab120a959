/* Each problem by its definition. These are the reference rows, and make the judge's answers. */
#ifndef AURORA_LAB_PLAIN_H
#define AURORA_LAB_PLAIN_H

#include "aurora_ext/lab/rows.h"

/* Transforms and inverses by their definitions take cubic time, so those problems stop here. */
enum { LARGEST_CUBIC = 256 };

#define DECLARE_PLAIN(name, type) __typeof__(*(aurora_##type)0) plain_##name;
AURORA_PROBLEMS(DECLARE_PLAIN)

#endif
