# How the project's own code is compiled, and its small programs. mk/driver.mk has the driver.

$(BUILD)/%.o: $(ROOT)%.c $(STAMPS)/project
	$(call step,CC,$<) $(CC) $(PROJECT_CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.cu.o: $(ROOT)%.cu $(STAMPS)/cuda
	$(call step,NVCC,$<) $(NVCC) $(PROJECT_NVCCFLAGS) -MMD -MP -c $< -o $@

# $(call compile_together,NAME,FLAGS): a recipe that compiles all the files in SOURCES as one
# translation unit, which reads the headers only once. -MP lets make carry on after a file is
# deleted, but it leaves out the main file, so the recipe adds the same line for that.
compile_together = $(call step,CC,$(1)) $(CC) $(PROJECT_CFLAGS) $(2) -ffunction-sections -MMD -MP \
    $(addprefix -include ,$(filter-out $(lastword $(SOURCES)),$(SOURCES))) \
    -c $(lastword $(SOURCES)) -o $@ && echo '$(lastword $(SOURCES)):' >>$(@:.o=.d)

archive = $(call step,AR,$@) rm -f $@ && $(AR) rcs $@ $^
link = $(call step,LINK,$@) $(CC) $(HARNESS_CFLAGS) -Wl,--gc-sections $(filter %.o,$^) \
    $(filter %.a,$^) -lm -lpthread -o $@

# A room is a folder of harness/. Its files are compiled together, apart from any that has a main
# function, so no two of them may use the same static name. A new file needs no change here.
room_sources = $(filter-out %/main.c %_main.c,$(sort $(wildcard $(ROOT)harness/$(1)/*.c)))

# Optimising triples the time that a file takes to compile. So only the worker is optimised, and the
# files that work on every element, sample or word. If HARNESS_CFLAGS is given, it holds for all
# files.
BUSY_SOURCES := $(patsubst %,$(ROOT)harness/%.c,run/row build/rules/words build/stage/scan \
    $(addprefix problem/,buffer elements inputs outputs) \
    $(addprefix judge/,gpu_server limits process usage worker) \
    $(addprefix measure/,batch handoff pace quiet summarize turn))
FLAGS_ARE_GIVEN := $(filter-out file,$(origin HARNESS_CFLAGS))
OPTIMISED := $(if $(FLAGS_ARE_GIVEN),%,$(BUSY_SOURCES) $(ROOT)harness/worker/% $(ROOT)harness/build/copied_code/%)
optimised_in = $(filter $(OPTIMISED),$(call room_sources,$(1)))
unoptimised_in = $(filter-out $(OPTIMISED),$(call room_sources,$(1)))

# $(call rooms,NAMES): their objects. A room has one for each of those two kinds of file that it
# holds.
rooms = $(foreach room,$(1),$(if $(call optimised_in,$(room)),$(BUILD)/harness/$(room).room.o) \
    $(if $(call unoptimised_in,$(room)),$(BUILD)/harness/$(room).room-O0.o))

.SECONDEXPANSION:
$(BUILD)/harness/%.room.o: SOURCES = $(call optimised_in,$*)
$(BUILD)/harness/%.room.o: $$(call optimised_in,$$*) $(STAMPS)/project
	$(call compile_together,harness/$*)

$(BUILD)/harness/%.room-O0.o: SOURCES = $(call unoptimised_in,$*)
$(BUILD)/harness/%.room-O0.o: $$(call unoptimised_in,$$*) $(STAMPS)/project
	$(call compile_together,harness/$*,-O0)

$(BUILD)/driver.o $(BUILD)/harness/build/stage/main.o $(BUILD)/harness/build/rules/main.o \
    $(BUILD)/harness/build/confined/main.o: EXTRA_CFLAGS := $(if $(FLAGS_ARE_GIVEN),,-O0)

# The timing library is position-independent, so that it may go into a shared object.
TIMING_SOURCES := clock.c fcyc.c cpe.c lsquare.c
$(call objects,$(BUILD),$(TIMING_SOURCES)): EXTRA_CFLAGS := -fPIC
$(BUILD)/libcsapp.a: $(call objects,$(BUILD),$(TIMING_SOURCES))
	$(archive)

# Every program links these two rooms, and drops the functions that it does not use.
COMMON := $(call rooms,common) $(BUILD)/clock.o
$(BUILD)/harness/libshared.a: $(call rooms,common problem)
	$(archive)
SHARED := $(BUILD)/harness/libshared.a $(BUILD)/libcsapp.a

# The judge and the workers both link the lab's problems. Each function has a section to itself, so
# the judge's link can drop one that only a worker can link, such as lab_rows.
PROBLEMS := $(BUILD)/harness/problems.o
$(PROBLEMS): $(STAMPS)/project $(STAMPS)/lab
	$(call step,CC,$(LAB_FOLDER)/problems.c) $(CC) -iquote $(LAB_PATH) $(DATA_FLAG) \
	    $(PROJECT_CFLAGS) -fwrapv -ffunction-sections -Werror=implicit-function-declaration \
	    -Wno-missing-field-initializers -c $(call in_lab,problems.c) -o $@

# The libraries' makefiles add the objects of their own problems to this.
LIBRARY_PROBLEMS :=
STAMP_problems = $(LIBRARY_PROBLEMS)

$(BUILD)/stage: $(BUILD)/harness/build/stage/main.o $(call rooms,build/stage) $(COMMON)
	$(link)

$(BUILD)/harness/check-rules: $(BUILD)/harness/build/rules/main.o $(call rooms,build/rules build/stage) $(COMMON)
	$(link)

$(BUILD)/describe: $(BUILD)/harness/problem/describe_main.o $(PROBLEMS) $(SHARED) | $(BUILD)/about.txt
	$(link)

$(BUILD)/points: $(BUILD)/harness/score/points_main.o $(call rooms,score) $(COMMON)
	$(link)

$(BUILD)/translate: $(BUILD)/harness/common/translate_main.o $(COMMON) | $(BUILD)/messages.po
	$(link)

$(BUILD)/gpu-server: $(BUILD)/harness/gpu/server_main.cu.o $(BUILD)/harness/gpu/gpu.cu.o $(SHARED)
	$(call step,LINK,$@) $(call link_program,-Xlinker --gc-sections)
