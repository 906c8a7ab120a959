/* A CUDA row that starts from host memory must move its input to the GPU. Adding on the CPU would
 * be quicker, and the answer cannot show where it was made. The GPU's own count of the bytes that
 * reach it can, and a row can raise that count only by sending them. */
#ifndef HARNESS_JUDGE_BUS_H
#define HARNESS_JUDGE_BUS_H

#include "harness/judge/batch.h"
#include "harness/judge/worker.h"

/* Makes some more calls of each of the student's rows, which look to it like all the others, and
 * gives a verdict to those that move too little. Where other data hides what a row moves, it is
 * marked as unaudited. The workers are indexed like the batch's rows. */
void bus_audit(const struct batch *batch, struct worker workers[]);

#endif
