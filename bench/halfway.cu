/* The starter's CUDA with its memory kept between calls and a block for each band of rows. It still
 * copies from pageable memory, which leaves it between the baseline and the expert. */
#include "rowcol.h"

static const int THREADS = 256, BAND = 8, WARP = 32;

__global__ void sum_band(const int *cells, int *rowsum, int *colsum)
{
    int first = blockIdx.y * BAND, j = blockIdx.x * THREADS + threadIdx.x, column = 0;
    for (int i = first; i < min(first + BAND, N); i++) {
        int sum = j < N ? cells[i * N + j] : 0;
        column += sum;
        for (int distance = WARP / 2; rowsum && distance > 0; distance /= 2)
            sum += __shfl_down_sync(~0U, sum, distance);
        if (rowsum && threadIdx.x % WARP == 0)
            atomicAdd(&rowsum[i], sum);
    }
    if (j < N)
        atomicAdd(&colsum[j], column);
}

static void sum_on_gpu(matrix_t M, int *rowsum, int *colsum)
{
    static int *cells, *sums;
    if (!cells) {
        cudaMalloc(&cells, sizeof(matrix_t));
        cudaMalloc(&sums, 2 * sizeof(vector_t));
    }
    cudaMemsetAsync(sums, 0, 2 * sizeof(vector_t));
    cudaMemcpy(cells, M, sizeof(matrix_t), cudaMemcpyHostToDevice);
    dim3 blocks((N + THREADS - 1) / THREADS, (N + BAND - 1) / BAND);
    sum_band<<<blocks, THREADS>>>(cells, rowsum ? sums + N : nullptr, sums);
    cudaMemcpy(colsum, sums, sizeof(vector_t), cudaMemcpyDeviceToHost);
    if (rowsum)
        cudaMemcpy(rowsum, sums + N, sizeof(vector_t), cudaMemcpyDeviceToHost);
}

extern "C" void cuda_c_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    sum_on_gpu(M, nullptr, colsum);
}

extern "C" void cuda_rc_sum(matrix_t M, vector_t rowsum, vector_t colsum)
{
    sum_on_gpu(M, rowsum, colsum);
}
