/* sortrows, as one merge sort of items that hold a row's first key and its number. Ties are broken
 * from a copy of the other keys, laid out by row so that one load fetches four of them. */
#include <cub/device/device_merge_sort.cuh>

#include "../sort_key.h"
#include "quads.cuh"

struct row_order {
    const uint4 *keys;
    size_t quads_a_row;

    __device__ bool operator()(uint64_t left, uint64_t right) const
    {
        if (left >> 32 != right >> 32)
            return left < right;
        const uint4 *x = keys + (uint32_t)left * quads_a_row,
                    *y = keys + (uint32_t)right * quads_a_row;
        for (size_t quad = 0; quad < quads_a_row && x != y; quad++) {
            uint4 p = __ldg(x + quad), q = __ldg(y + quad);
            if (p.x != q.x || p.y != q.y)
                return p.x != q.x ? p.x < q.x : p.y < q.y;
            if (p.z != q.z || p.w != q.w)
                return p.z != q.z ? p.z < q.z : p.w < q.w;
        }
        return false;
    }
};

static __global__ void make_keys(const float *a, size_t rows, size_t cols, size_t quads_a_row,
                                 uint64_t *items, uint4 *keys)
{
    if (thread_number() >= rows * quads_a_row)
        return;
    place at(thread_number(), quads_a_row);
    size_t quad = at.row, row = at.col, j = 4 * quad + 1;
    auto key = [&](size_t column) { return column < cols ? sort_key(a[column * rows + row]) : 0; };
    keys[thread_number()] = make_uint4(key(j), key(j + 1), key(j + 2), key(j + 3));
    if (quad == 0)
        items[row] = (uint64_t)key(0) << 32 | row;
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
    size_t temporary_bytes = 0, quads_a_row = cols > 1 ? pieces(cols - 1, 4) : 1;
    auto sort = [&](void *temporary, uint64_t *items, const uint4 *keys) {
        return aurora_gpu_check(context, cub::DeviceMergeSort::StableSortKeys(
                                             temporary, temporary_bytes, items, (int64_t)rows,
                                             row_order{keys, quads_a_row}, stream_of(context)));
    };
    prepare_for_cub();
    TRY(sort(nullptr, nullptr, nullptr));
    layout room;
    size_t items_at = room.add<uint64_t>(rows), keys_at = room.add<uint4>(rows * quads_a_row);
    size_t temporary_at = room.add<char>(temporary_bytes);
    TRY(room.claim(context));

    uint64_t *items = room.at<uint64_t>(items_at);
    uint4 *keys = room.at<uint4>(keys_at);
    TRY(launch(context, make_keys, pieces(rows * quads_a_row, THREADS), THREADS, a, rows, cols,
               quads_a_row, items, keys));
    TRY(sort(room.at<char>(temporary_at), items, keys));
    return launch(context, gather, pieces(rows * cols, THREADS), THREADS, a, rows, cols, items, out,
                  indices);
}
