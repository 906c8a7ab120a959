/* sortrows, as one merge sort of items that hold a row's first key and its number. Later columns
 * are read only to break ties. */
#include <cub/device/device_merge_sort.cuh>

#include "../sort_key.h"
#include "quads.cuh"

struct row_order {
    const float *a;
    size_t rows, cols;

    __device__ bool operator()(uint64_t left, uint64_t right) const
    {
        uint32_t x = left >> 32, y = right >> 32;
        for (size_t j = 1; x == y && j < cols && left != right; j++) {
            x = sort_key(__ldg(a + j * rows + (uint32_t)left));
            y = sort_key(__ldg(a + j * rows + (uint32_t)right));
        }
        return x < y;
    }
};

static __global__ void make_items(const float *a, size_t rows, uint64_t *items)
{
    size_t row = thread_number();
    if (row < rows)
        items[row] = (uint64_t)sort_key(a[row]) << 32 | row;
}

static __global__ void gather(const float *a, size_t rows, size_t cols, const uint64_t *items,
                              float *out, int64_t *indices)
{
    if (thread_number() >= rows * cols)
        return;
    place at(thread_number(), rows);
    uint32_t source = items[at.row];
    out[thread_number()] = __ldg(a + at.col * rows + source);
    if (indices && at.col == 0)
        indices[at.row] = source;
}

aurora_status aurora_gpu_sortrows(aurora_context *context, const float *a, size_t rows, size_t cols,
                                  float *out, int64_t *indices)
{
    size_t temporary_bytes = 0;
    auto sort = [&](void *temporary, uint64_t *items) {
        return aurora_gpu_check(context, cub::DeviceMergeSort::StableSortKeys(
                                             temporary, temporary_bytes, items, (int64_t)rows,
                                             row_order{a, rows, cols}, stream_of(context)));
    };
    TRY(sort(nullptr, nullptr));
    layout room;
    size_t items_at = room.add<uint64_t>(rows), temporary_at = room.add<char>(temporary_bytes);
    TRY(room.claim(context));

    uint64_t *items = room.at<uint64_t>(items_at);
    TRY(launch(context, make_items, pieces(rows, THREADS), THREADS, a, rows, items));
    TRY(sort(room.at<char>(temporary_at), items));
    return launch(context, gather, pieces(rows * cols, THREADS), THREADS, a, rows, cols, items, out,
                  indices);
}
