/* The floor's CUDA rows. The worker waits for them, and picks up any error that they leave. */
#include "reference/gpu.h"
#include "reference/memory.cuh"
#include "rowcol.h"

static const size_t CELLS = (size_t)N * N;
static workspace copy, total;

static const int *pinned_once(matrix_t M)
{
    static const int *const cells = pin(M, sizeof(matrix_t), true) ? as_seen_by_gpu(*M) : nullptr;
    return cells;
}

extern "C" void cuda_copy(matrix_t M, vector_t rowsum, vector_t colsum)
{
    pinned_once(M);
    if (copy.reserve(CELLS) == cudaSuccess)
        cudaMemcpyAsync(copy.data, M, sizeof(matrix_t), cudaMemcpyHostToDevice);
}

extern "C" void cuda_read(matrix_t M, vector_t rowsum, vector_t colsum)
{
    if (!pinned_once(M))
        cuda_copy(M, rowsum, colsum);
    else if (total.reserve(1) == cudaSuccess)
        floor_device_read(pinned_once(M), CELLS, total.data);
}

extern "C" void device_read(matrix_t M, vector_t rowsum, vector_t colsum)
{
    floor_device_read(*M, CELLS, colsum);
}
