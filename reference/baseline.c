/* The baseline: a fixed copy of the starter, built with the students' flags. */
#include "harness/on_device.h"
#include "rowcol.h"

/* Column sums, one column at a time. */
void c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    for (int j = 0; j < N; j++) {
        colsum[j] = 0;
        for (int i = 0; i < N; i++)
            colsum[j] += M[i][j];
    }
}

/* Row and column sums: row i and column i together. */
void rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    for (int i = 0; i < N; i++) {
        rowsum[i] = 0;
        colsum[i] = 0;
        for (int j = 0; j < N; j++) {
            rowsum[i] += M[i][j];
            colsum[i] += M[j][i];
        }
    }
}

/* These are in baseline_cuda.cu. */
void cuda_c_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void cuda_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void device_c_sum(matrix_t M, vector_t rowsum, vector_t colsum);
void device_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum);

rc_fun_rec rc_fun_tab[] = {
    {c_sum, COL, "the starter"},
    {rc_sum, ROWCOL, "the starter"},
    {cuda_c_sum, COL, "the starter"},
    {cuda_rc_sum, ROWCOL, "the starter"},
    COL_DEVICE_ROW(device_c_sum, "the starter's kernel"),
    ROWCOL_DEVICE_ROW(device_rc_sum, "the starter's kernel"),
    {NULL, ROWCOL, NULL},
};
