# The unit tests' programs. tests/*.py build and run them.

UNIT := $(BUILD)/tests/unit

$(UNIT)/classic $(UNIT)/statistics $(UNIT)/noise $(UNIT)/cpu_paths $(UNIT)/ranking \
    $(UNIT)/late_cuda $(UNIT)/history: %: %.o $(BUILD)/libcsapp.a
	$(call step,LINK,$@) $(CC) $(HARNESS_CFLAGS) $(filter %.o,$^) $(filter %.a,$^) -lm -o $@
$(UNIT)/statistics: $(addprefix $(BUILD)/harness/,fail.o judge/curve.o judge/handoff.o)
$(UNIT)/noise: $(addprefix $(BUILD)/harness/,fail.o judge/entry.o judge/noise.o)
$(UNIT)/history: $(addprefix $(BUILD)/harness/,fail.o judge/entry.o judge/history.o judge/noise.o)
$(UNIT)/ranking: $(addprefix $(BUILD)/harness/judge/,entry.o rank.o)
$(UNIT)/late_cuda: $(addprefix $(BUILD)/harness/,fail.o verdict.o problem.o \
    $(addprefix judge/,curve.o entry.o sample.o score.o select.o))
$(UNIT)/cpu_paths: $(CPU_KERNELS)

$(UNIT)/turns: $(UNIT)/turns.o $(BUILD)/harness/fail.o \
    $(addprefix $(BUILD)/harness/judge/,entry.o heat.o history.o noise.o turn.o) $(BUILD)/libcsapp.a
	$(call step,LINK,$@) $(CC) $(HARNESS_CFLAGS) $^ -Wl,--wrap=clock_probe_core,--wrap=clock_seconds \
	    -lm -o $@

$(UNIT)/gpu_kernels: $(UNIT)/gpu_kernels.cu.o $(GPU_KERNELS)
	$(call step,LINK,$@) $(NVCC) $(CUDA_ARCH) $^ -o $@

$(BUILD)/driver-with-broken-clock: $(UNIT)/broken_clock.o $(DRIVER_OBJECTS) | $(BUILD)/driver
	$(call step,LINK,$@) $(CC) $(HARNESS_CFLAGS) $^ -lm -o $@

$(UNIT)/without: $(UNIT)/without.o $(BUILD)/harness/fail.o
	$(call step,LINK,$@) $(CC) $(HARNESS_CFLAGS) $^ -o $@
