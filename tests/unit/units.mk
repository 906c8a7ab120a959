# The unit tests' programs. The Python tests build and run them.

UNIT := $(BUILD)/tests/unit
MEASURE := $(BUILD)/harness/measure
ROW := $(BUILD)/harness/run/row.o

# $(call driver_by_file,ROOMS): the driver's objects, but with one for each file of those rooms. A test can
# then leave a file out, or use --wrap, which does not reach a call within one object.
driver_by_file = $(call objects,$(BUILD),$(foreach room,$(1),$(call room_sources,$(room)))) \
    $(filter-out $(call rooms,$(1)),$(DRIVER_OBJECTS))

$(addprefix $(UNIT)/,elements noted_changes classic statistics quiet ranking late_cuda history ladder cores without): \
    %: %.o $(SHARED)
	$(link)
$(UNIT)/statistics: $(MEASURE)/handoff.o
$(UNIT)/ladder: $(BUILD)/harness/score/curve.o
$(UNIT)/quiet: $(ROW) $(addprefix $(MEASURE)/,pace.o quiet.o)
$(UNIT)/history: $(ROW) $(addprefix $(MEASURE)/,history.o)
$(UNIT)/ranking: $(ROW) $(MEASURE)/rank.o
$(UNIT)/late_cuda: $(filter-out $(BUILD)/driver.o $(MEASURE)/batch.o,$(call driver_by_file,measure))

$(UNIT)/team: $(UNIT)/team.o $(addprefix $(BUILD)/harness/run/,team.o topology.o) $(SHARED)
	$(link)

$(UNIT)/gpu_then_team: $(UNIT)/gpu_then_team.o $(filter-out $(BUILD)/driver.o,$(DRIVER_OBJECTS))
	$(link)

$(UNIT)/transfer_check: $(UNIT)/transfer_check.o $(MEASURE)/transfer_check.o $(ROW) $(SHARED)
	$(link)

$(UNIT)/turns: $(UNIT)/turns.o $(ROW) $(addprefix $(MEASURE)/,batch.o history.o long_calls.o pace.o quiet.o turn.o) $(SHARED)
	$(link) -Wl,--wrap=clock_probe_core,--wrap=clock_seconds

# The expert and the floor, for one kind of vector unit: cpu_path.avx2, say.
$(UNIT)/cpu_path.%: tests/unit/cpu_path.c FORCE
	$(call step,CC,$< for $*) $(CC) $(PROJECT_CFLAGS) -O2 $(VECTOR_FLAGS_$*) $< -o $@

$(addprefix $(UNIT)/,gpu_kernels gpu_hog gpu_neighbour): %: %.cu.o
	$(call step,LINK,$@) $(NVCC) $(CUDA_ARCH) $^ -o $@

$(UNIT)/gpu_exclusive: $(UNIT)/gpu_exclusive.cu.o $(BUILD)/harness/gpu/gpu.cu.o
	$(call step,LINK,$@) $(call link_program,$(addprefix -Xlinker --wrap=,cudaDeviceGetAttribute \
	    cudaGetDeviceProperties cudaGetDeviceProperties_v2))

$(UNIT)/gpu_unconfinable: $(UNIT)/gpu_unconfinable.o $(filter-out $(BUILD)/driver.o,$(call driver_by_file,judge))
	$(link) $(addprefix -Wl$(comma)--wrap=process_,start ask end)

$(BUILD)/driver-with-broken-clock: $(UNIT)/broken_clock.o $(DRIVER_OBJECTS) | all
	$(link)

$(BUILD)/driver-weakened: $(UNIT)/weakened.o $(call driver_by_file,judge problem) | all
	$(link) $(addprefix -Wl$(comma)--wrap=,getrandom process_pause inputs_make_ahead inputs_next outputs_prepare \
	    waking_stop_at_replies outputs_collect inputs_take gpu_server_close gpu_server_check gpu_server_count_transfers)
