/* A turn: a few calls of one entry, between two probes of the core. */
#ifndef HARNESS_JUDGE_TURN_H
#define HARNESS_JUDGE_TURN_H

#include "clock.h"
#include "harness/judge/contestant.h"

/* Adds to the entry's samples, or ends the contestant if it fails. *core holds the latest probe,
 * before and after. The worker is stopped before and after, too. */
void turn_take(struct contestant *contestant, unsigned round, struct clock_core *core);

#endif
