/* The expert's table. */
#include <stdio.h>

#include "harness/on_device.h"
#include "reference/paths.h"
#include "rowcol.h"

static const struct cpu_path *path;
static char description[32];

__attribute__((constructor)) static void choose_path(void)
{
    path = cpu_path(0);
    snprintf(description, sizeof description, "one pass, %s", path->name);
}

static void c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    path->sums(*M, N, NULL, colsum);
}

static void rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    path->sums(*M, N, rowsum, colsum);
}

/* These are in expert_cuda.cu. */
void cuda_c_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void cuda_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void device_c_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void device_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum);

rc_fun_rec rc_fun_tab[] = {
    {c_sum, COL, description},
    {rc_sum, ROWCOL, description},
    {cuda_c_sum, COL, "one pass, pinned, in place"},
    {cuda_rc_sum, ROWCOL, "one pass, pinned, in place"},
    COL_DEVICE_ROW(device_c_sum, "one pass"),
    ROWCOL_DEVICE_ROW(device_rc_sum, "one pass"),
    {NULL, ROWCOL, NULL},
};
