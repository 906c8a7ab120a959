/* Claims the GPU and then a team of two cores. After each step it prints a line, and waits for one,
 * so that the test can look at its claims. */
#include <stdio.h>

#include "harness/run/run.h"

static void report_step(const char *step)
{
    puts(step);
    fflush(stdout);
    getchar();
}

int main(void)
{
    static struct machine machine;
    machine_take_core(&machine, -1, -1);
    machine_choose_team(&machine, 2);
    machine_take_device(&machine, true);
    report_step("gpu");
    machine_hold_team(&machine, true);
    report_step("team");
    return 0;
}
