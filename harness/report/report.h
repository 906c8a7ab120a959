/* Everything that the driver writes. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include <stdio.h>

#include "harness/judge/run.h"

/* Fails now, rather than after the run, if a file cannot be written. */
void report_check_destinations(const struct options *options);

/* Writes the table, and the files that the options ask for. */
void report(const struct run *run);
void report_list(const struct run *run);

/* The formats. */
void report_table(FILE *file, const struct run *run);
void report_json(FILE *file, const struct run *run);
void report_samples(FILE *file, const struct run *run);

static inline bool report_includes(const struct entry *entry)
{
    return entry->interest >= INTEREST_YARDSTICK;
}

#endif
