/* The expert's CUDA rows. The worker picks up any error that they leave. */
#include "reference/gpu.h"
#include "reference/memory.cuh"
#include "rowcol.h"

static void pin_once(matrix_t M, vector_t rowsum, vector_t colsum)
{
    static bool tried;
    if (tried)
        return;
    tried = true;
    pin(M, sizeof(matrix_t), true);
    pin(rowsum, sizeof(vector_t), false);
    pin(colsum, sizeof(vector_t), false);
}

extern "C" void cuda_c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    pin_once(M, rowsum, colsum);
    expert_host_sums(*M, N, nullptr, colsum);
}

extern "C" void cuda_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    pin_once(M, rowsum, colsum);
    expert_host_sums(*M, N, rowsum, colsum);
}

extern "C" void device_c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    expert_device_sums(*M, N, nullptr, colsum);
}

extern "C" void device_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    expert_device_sums(*M, N, rowsum, colsum);
}
