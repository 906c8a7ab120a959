/* The floor's table: ways to read the matrix and do no more. The report keeps the fastest. */
#include "harness/on_device.h"
#include "reference/paths.h"
#include "rowcol.h"

static const struct cpu_path *path;

__attribute__((constructor)) static void choose_path(void)
{
    path = cpu_path(0);
}

static void read_1(matrix_t M, vector_t rowsum, vector_t colsum)
{
    *colsum = path->read(*M, (size_t)N * N, 1);
}

static void read_4(matrix_t M, vector_t rowsum, vector_t colsum)
{
    *colsum = path->read(*M, (size_t)N * N, 4);
}

static void read_7(matrix_t M, vector_t rowsum, vector_t colsum)
{
    *colsum = path->read(*M, (size_t)N * N, 7);
}

/* These are in floor_cuda.cu. */
void cuda_copy(matrix_t M, vector_t rowsum, vector_t colsum);
void cuda_read(matrix_t M, vector_t rowsum, vector_t colsum);
void device_read(matrix_t M, vector_t rowsum, vector_t colsum);

rc_fun_rec rc_fun_tab[] = {
    {read_1, COL, "read as 1 stream"},
    {read_4, COL, "read as 4 streams"},
    {read_7, COL, "read as 7 streams"},
    {read_1, ROWCOL, "read as 1 stream"},
    {read_4, ROWCOL, "read as 4 streams"},
    {read_7, ROWCOL, "read as 7 streams"},
    {cuda_copy, COL, "pinned copy"},
    {cuda_read, COL, "pinned read in place"},
    {cuda_copy, ROWCOL, "pinned copy"},
    {cuda_read, ROWCOL, "pinned read in place"},
    COL_DEVICE_ROW(device_read, "read"),
    ROWCOL_DEVICE_ROW(device_read, "read"),
    {NULL, ROWCOL, NULL},
};
