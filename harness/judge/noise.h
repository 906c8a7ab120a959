/* Whether the machine was quiet enough for a result to stand. */
#ifndef HARNESS_JUDGE_NOISE_H
#define HARNESS_JUDGE_NOISE_H

#include "harness/judge/entry.h"

/* Looks only at the project's own entries, so that no hand-in can make a run noisy. */
bool noise_has_settled(struct entry *const entries[], size_t count);

#endif
