#include "harness/worker/skip.h"
#include "tests/extension/halve.h"

static void plain(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] /= 2;
}

static void with_library(float *values, int count)
{
    rowcol_skip("install libhalf");
}

rc_fun_rec rc_fun_tab[] = {
    HALVE_ROW(plain, "plain"),
    HALVE_ROW(with_library, "with a library"),
    {NULL, ROWCOL, NULL},
};
