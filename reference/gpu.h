/* The CUDA expert and the GPU's read floor. They use the default stream of one device, keep their
 * workspace between calls, are not thread-safe, and return a cudaError_t. */
#ifndef REFERENCE_GPU_H
#define REFERENCE_GPU_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sums of an n x n matrix in memory that the GPU can address. With a NULL rowsum, the columns'
 * alone. It returns while the kernel runs. */
int expert_device_sums(const int *cells, size_t n, int *rowsum, int *colsum);

/* The same from host memory to host memory. Pinned memory is used in place, and then it too
 * returns while the kernel runs; any other is copied. */
int expert_host_sums(const int *cells, size_t n, int *rowsum, int *colsum);

/* Reads `count` cells, which are 16-byte aligned, and adds their total to *total on the device. It
 * returns while the kernel runs. */
int floor_device_read(const int *cells, size_t count, int *total);

#ifdef __cplusplus
}
#endif

#endif
