#include "reference/paths.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

/* module.mk compiles expert_kernel.c and floor_kernel.c once for each of these names. */
#define DEFINE_PATH(name)                                                                          \
    void expert_sums_##name(const int *, size_t, int *, int *);                                    \
    int floor_read_##name(const int *, size_t, int);                                               \
    static const struct cpu_path name = {#name, expert_sums_##name, floor_read_##name}

DEFINE_PATH(portable);
#if defined(__x86_64__)
DEFINE_PATH(avx512_intel);
DEFINE_PATH(avx512_zen4);
DEFINE_PATH(avx512);
DEFINE_PATH(avx2);
DEFINE_PATH(sse2);

/* With AVX-512, AMD's family 19h is Zen 4. Before gcc 11, __builtin_cpu_is has no name for it. */
static const struct cpu_path *tuned_avx512(void)
{
    if (__builtin_cpu_is("intel"))
        return &avx512_intel;
    unsigned signature = 0, unused;
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    return (signature >> 8 & 0xf) + (signature >> 20 & 0xff) == 0x19 ? &avx512_zen4 : &avx512;
}
#elif defined(__aarch64__)
DEFINE_PATH(neon);
#endif

const struct cpu_path *cpu_path(int rank)
{
    const struct cpu_path *usable[6];
    int count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f")) {
        const struct cpu_path *widest[] = {&avx512, &avx512_intel, &avx512_zen4};
        usable[count++] = tuned_avx512();
        for (int i = 0; i < 3; i++)
            if (widest[i] != usable[0])
                usable[count++] = widest[i];
    }
    if (__builtin_cpu_supports("avx2"))
        usable[count++] = &avx2;
    usable[count++] = &sse2;
#elif defined(__aarch64__)
    usable[count++] = &neon; /* every aarch64 processor that runs Linux has it */
#endif
    usable[count++] = &portable;
    return rank >= 0 && rank < count ? usable[rank] : NULL;
}
