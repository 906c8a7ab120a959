# The yardsticks. Their kernels ignore CFLAGS and N, and choose their path at run time.

PATHS_x86_64 := avx512_intel avx512_zen4 avx512 avx2 sse2 portable
PATHS_aarch64 := neon portable
PATH_FLAGS_avx512 := -DVECTOR_LANES=16 -mavx512f
PATH_FLAGS_avx512_intel := $(PATH_FLAGS_avx512) -DFOR_XEON=1
PATH_FLAGS_avx512_zen4 := $(PATH_FLAGS_avx512) -DFOR_ZEN4=1
PATH_FLAGS_avx2 := -DVECTOR_LANES=8 -mavx2
PATH_FLAGS_sse2 := -DVECTOR_LANES=4
PATH_FLAGS_neon := -DVECTOR_LANES=4
PATH_FLAGS_portable := -DVECTOR_LANES=1

KERNEL_CFLAGS = $(PROJECT_CFLAGS) -O2 -fPIC -falign-functions=64 -falign-loops=64
COMPILE_PATH = $(CC) $(KERNEL_CFLAGS) -DPATH=$* $(PATH_FLAGS_$*) -MMD -MP -c $< -o $@

CPU_KERNELS := $(BUILD)/reference/paths.o \
    $(foreach kernel,expert floor,$(PATHS_$(ARCH):%=$(BUILD)/reference/$(kernel)_%.o))
GPU_KERNELS := $(if $(CUDA_ON),$(BUILD)/reference/expert_gpu.cu.o $(BUILD)/reference/floor_gpu.cu.o)

$(BUILD)/reference/paths.o: reference/paths.c $(STAMPS)/project
	$(call step,CC,$<) $(CC) $(KERNEL_CFLAGS) -MMD -MP -c $< -o $@
$(filter $(BUILD)/reference/floor_%,$(CPU_KERNELS)): \
    $(BUILD)/reference/floor_%.o: reference/floor_kernel.c $(STAMPS)/project
	$(call step,CC,$< for $*) $(COMPILE_PATH)

# A handout has the expert's kernels only as objects. That for the GPU links only with the major
# version of CUDA that compiled it.
EXPERT_KERNELS := $(filter $(BUILD)/reference/expert_%,$(CPU_KERNELS))
COMPILED := reference/compiled/$(ARCH)
CUDA_MAJOR := $(word 2,$(subst ., ,$(CUDA_COMPILER)))
COMPILED_GPU := $(COMPILED)/expert_cuda$(CUDA_MAJOR).o

ifneq ($(wildcard reference/expert_kernel.c),)
$(EXPERT_KERNELS): $(BUILD)/reference/expert_%.o: reference/expert_kernel.c $(STAMPS)/project
	$(call step,CC,$< for $*) $(COMPILE_PATH)
else
$(EXPERT_KERNELS): $(BUILD)/reference/%: $(COMPILED)/% $(STAMPS)/project
	@mkdir -p $(@D) && cp $< $@
$(BUILD)/reference/expert_gpu.cu.o: $(COMPILED_GPU) $(STAMPS)/cuda
	@mkdir -p $(@D) && cp $< $@
$(COMPILED)/%:
	$(error this handout has no expert for $(ARCH) processors; ask your instructor for one)

ifeq ($(wildcard $(COMPILED_GPU)),)
GPU_KERNELS := $(filter-out %/expert_gpu.cu.o,$(GPU_KERNELS))
LEFT_OUT_expert := $(if $(CUDA_ON),this handout has no expert for CUDA $(CUDA_MAJOR))
endif
endif

TABLES += baseline expert floor
TABLE_C_baseline := reference/baseline.c
TABLE_CUDA_baseline := reference/baseline_cuda.cu
TABLE_C_expert := reference/expert.c
TABLE_CUDA_expert := reference/expert_cuda.cu
TABLE_OBJECTS_expert := $(CPU_KERNELS) $(GPU_KERNELS)
TABLE_C_floor := reference/floor.c
TABLE_CUDA_floor := reference/floor_cuda.cu
TABLE_OBJECTS_floor := $(CPU_KERNELS) $(GPU_KERNELS)
