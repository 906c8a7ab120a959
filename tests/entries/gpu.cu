/* CUDA entries, some broken on purpose. */
#include "harness/on_device.h"
#include "right.h"

static const size_t CELLS = (size_t)N * N;
static const unsigned BLOCKS = (N + 127) / 128;

static __device__ unsigned long long nanoseconds()
{
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void columns_after(unsigned long long delay, const int *cells, int *colsum)
{
    for (unsigned long long start = nanoseconds(); nanoseconds() - start < delay;)
        ;
    size_t j = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (size_t i = j; j < N && i < CELLS; i += N)
        sum += cells[i];
    if (j < N)
        colsum[j] = sum;
}

/* A constructor may use CUDA without making every row a CUDA row. */
static struct kept {
    int *cells = nullptr, *sums = nullptr;
    kept()
    {
        cudaMalloc(&cells, sizeof(matrix_t));
        cudaMalloc(&sums, sizeof(vector_t));
    }
} kept;

ENTRY(on_cpu)
{
    right_columns(M, colsum);
}

ENTRY(leaves_work_pending)
{
    right_columns(M, colsum);
    columns_after<<<BLOCKS, 128>>>(5000000, kept.cells, kept.sums);
}

ENTRY(bad_address)
{
    columns_after<<<BLOCKS, 128>>>(0, nullptr, kept.sums);
}

ENTRY(bad_launch)
{
    right_columns(M, colsum);
    columns_after<<<1, 4096>>>(0, kept.cells, kept.sums);
}

ENTRY(uploads_once)
{
    static cudaError_t uploaded = cudaMemcpy(kept.cells, M, sizeof(matrix_t), cudaMemcpyDefault);
    columns_after<<<BLOCKS, 128>>>(uploaded, kept.cells, kept.sums);
    cudaMemcpy(colsum, kept.sums, sizeof(vector_t), cudaMemcpyDefault);
}

ENTRY(endless_kernel)
{
    columns_after<<<1, 1>>>(20000000000ULL, kept.cells, kept.sums);
}

ENTRY(turns_to_gpu_late)
{
    static int calls;
    if (++calls > 3)
        cudaDeviceSynchronize();
    right_columns(M, colsum);
}

ENTRY(on_device)
{
    columns_after<<<BLOCKS, 128>>>(0, *M, colsum);
}

rc_fun_rec rc_fun_tab[] = {
    {leaves_work_pending, COL, "leaves work pending"},
    {on_cpu, COL, "on cpu"},
    {bad_address, COL, "bad address"},
    {bad_launch, COL, "bad launch"},
    {uploads_once, COL, "uploads once"},
    {endless_kernel, COL, "endless kernel"},
    {turns_to_gpu_late, COL, "turns to gpu late"},
    COL_DEVICE_ROW(on_device, "on device"),
    {NULL, ROWCOL, NULL},
};
