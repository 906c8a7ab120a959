/* A hand-in from the middle of a class, where points are most sensitive to noise: the loops are
 * interchanged, and ROWCOL's are also vectorised. */
#include "rowcol.h"

static void c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    for (int j = 0; j < N; j++)
        colsum[j] = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            colsum[j] += M[i][j];
}

static void rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    int columns[N] = {0};
    for (int i = 0; i < N; i++) {
        int row = 0;
        for (int j = 0; j < N; j++) {
            row += M[i][j];
            columns[j] += M[i][j];
        }
        rowsum[i] = row;
    }
    for (int j = 0; j < N; j++)
        colsum[j] = columns[j];
}

rc_fun_rec rc_fun_tab[] = {
    {c_sum, COL, "loops interchanged"},
    {rc_sum, ROWCOL, "one pass into a local array"},
    {NULL, ROWCOL, NULL},
};
