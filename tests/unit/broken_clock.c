/* Linked into the driver, this breaks its clock after $GOOD_READINGS: each later reading adds
 * $STEP. */
#include <stdlib.h>

#include "clock.h"

static long good_readings, step;

static uint64_t broken_clock(void)
{
    static uint64_t last = 1ULL << 60;
    if (good_readings-- <= 0)
        return last += (uint64_t)step;
    return last = (uint64_t)(clock_seconds() * 1e9) + (1ULL << 60);
}

__attribute__((constructor)) static void break_clock(void)
{
    const char *good = getenv("GOOD_READINGS"), *step_text = getenv("STEP");
    if (!good || !step_text)
        return;
    good_readings = strtol(good, NULL, 10);
    step = strtol(step_text, NULL, 10);
    clock_use(broken_clock);
}
