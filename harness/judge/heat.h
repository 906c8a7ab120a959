/* A heat: entries on one device, sampled in turns so that drift hits all alike. */
#ifndef HARNESS_JUDGE_HEAT_H
#define HARNESS_JUDGE_HEAT_H

#include "harness/judge/run.h"

struct heat {
    struct run *run;
    enum device device;
    struct entry **entries; /* those of one problem are neighbours */
    size_t count;
    double budget; /* seconds */
};

/* Returns false if the budget ended while the yardsticks still showed a busy machine. */
bool heat_run(const struct heat *heat);

#endif
