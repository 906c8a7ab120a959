/* Aurora on the caller's stream, and past 2^32 elements. The second needs 17 GiB on the GPU. */
#include "aurora_ext/aurora.h"
#include "tests/unit/expect.h"

static aurora_context *context;

template <class T> static T read(const aurora_matrix &a, size_t k)
{
    T value;
    EXPECT(!aurora_synchronize(context));
    EXPECT(!cudaMemcpy(&value, static_cast<T *>(a.data) + k, sizeof value, cudaMemcpyDefault));
    return value;
}

/* Late enough that work on any other stream would see the old cells. */
static __global__ void write_late(float *cells)
{
    for (long long start = clock64(); clock64() - start < 20000000;)
        ;
    cells[0] = 4, cells[1] = 0, cells[2] = 0, cells[3] = 2;
}

template <class Call> static float after_a_late_write(cudaStream_t stream, Call call)
{
    aurora_matrix a = {}, out = {};
    EXPECT(!aurora_create(context, 2, 2, AURORA_REAL, AURORA_CUDA, &a));
    /* The first round allocates, plans and loads kernels, any of which may wait for the GPU. */
    for (int round = 0; round < 2; round++) {
        EXPECT(!cudaMemsetAsync(a.data, 0, a.owned_bytes, stream) && !aurora_synchronize(context));
        write_late<<<1, 1, 0, stream>>>(static_cast<float *>(a.data));
        EXPECT(!call(&a, &out));
    }
    float first = read<float>(out, 0);
    aurora_free(&a);
    aurora_free(&out);
    return first;
}

#define FIRST_OF(call)                                                                             \
    after_a_late_write(stream, [](aurora_matrix *a, aurora_matrix *out) { return call; })

static void test_stream()
{
    cudaStream_t stream;
    EXPECT(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    EXPECT(!aurora_set_stream(context, stream));
    EXPECT(FIRST_OF(aurora_sum(context, a, AURORA_ALL, out)) == 6);
    EXPECT(FIRST_OF(aurora_max_scalar(context, a, 1, out)) == 4);
    EXPECT(FIRST_OF(aurora_copy(context, a, AURORA_CUDA, out)) == 4);
    EXPECT(FIRST_OF(aurora_fft(context, a, 0, out)) == 4);
    EXPECT(FIRST_OF(aurora_inv(context, a, out)) == 0.25);
    EXPECT(!aurora_set_stream(context, nullptr) && !cudaStreamDestroy(stream));
}

static void test_after_an_error_of_the_callers()
{
    aurora_matrix a = {}, out = {};
    void *too_much;
    EXPECT(!aurora_create(context, 10000, 2, AURORA_REAL, AURORA_CUDA, &a));
    EXPECT(!cudaMemset(a.data, 0, a.owned_bytes));
    EXPECT(cudaMalloc(&too_much, 1ULL << 50) && !aurora_sum(context, &a, AURORA_COL, &out));
    EXPECT(cudaMalloc(&too_much, 1ULL << 50) && !aurora_sort(context, &a, AURORA_COL, &out));
    EXPECT(cudaMalloc(&too_much, 1ULL << 50) && !aurora_sortrows(context, &a, &out, nullptr));
    aurora_free(&a);
    aurora_free(&out);
}

/* An output of the wrong shape is the next thing to be refused, so nothing is allocated. */
static aurora_status transform_of_size(int64_t length, size_t cols)
{
    aurora_matrix a = {}, out = aurora_view(nullptr, 1, 1, AURORA_COMPLEX, AURORA_CUDA);
    EXPECT(!aurora_create(context, 1, cols, AURORA_REAL, AURORA_CUDA, &a));
    aurora_status status = aurora_fft(context, &a, length, &out);
    aurora_free(&a);
    return status;
}

static void test_the_limit_on_prime_factors()
{
    EXPECT(transform_of_size(65537, 65535) == AURORA_BAD_SHAPE);
    EXPECT(transform_of_size(65537, 65536) == AURORA_TOO_LARGE);
    EXPECT(transform_of_size(127L * 127, 1 << 20) == AURORA_BAD_SHAPE);
    EXPECT(transform_of_size(131L * 64, 1 << 20) == AURORA_TOO_LARGE);
}

static void test_past_2_to_the_32()
{
    const size_t rows = 65536, cols = 65540, far = rows * (cols - 2) + 7;
    aurora_matrix a = {}, out = {}, indices = {};
    EXPECT(!aurora_create(context, rows, cols, AURORA_REAL, AURORA_CUDA, &a));
    const float record = 5;
    EXPECT(!cudaMemset(a.data, 0, a.owned_bytes));
    EXPECT(!cudaMemcpy(static_cast<float *>(a.data) + far, &record, 4, cudaMemcpyDefault));

    EXPECT(!aurora_max(context, &a, AURORA_ALL, &out, &indices));
    EXPECT(read<float>(out, 0) == record && read<size_t>(indices, 0) == far);
    EXPECT(!aurora_max(context, &a, AURORA_COL, &out, &indices));
    EXPECT(read<float>(out, cols - 2) == record && read<size_t>(indices, cols - 2) == 7);
    EXPECT(!aurora_max(context, &a, AURORA_ROW, &out, &indices));
    EXPECT(read<float>(out, 7) == record && read<size_t>(indices, 7) == cols - 2);
    EXPECT(!aurora_sum(context, &a, AURORA_ALL, &out) && read<float>(out, 0) == record);
    EXPECT(!aurora_fftshift_in_place(context, &a) && read<float>(a, far + rows / 2) == record);
}

int main(int argc, char **argv)
{
    context = aurora_open();
    if (argc > 1) {
        test_past_2_to_the_32();
    } else {
        test_stream();
        test_after_an_error_of_the_callers();
        test_the_limit_on_prime_factors();
    }
    aurora_close(context);
    return 0;
}
