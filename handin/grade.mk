# The instructor's targets, which a handout does not have.

.PHONY: rowcol-handin grade describe-solutions handout-lab solution-objects

.venv/bin/rowcol-handin: pyproject.toml
	@echo 'Installing rowcol-handin in .venv'
	@$(pip_install) --editable .
	@touch $@

rowcol-handin: .venv/bin/rowcol-handin ## install the instructor's command in .venv/bin

grade: .venv/bin/rowcol-handin ## grade a class; it needs IN=download OUT=folder
	$(if $(and $(value IN),$(value OUT)),,$(error name both folders: make grade IN=download OUT=results))
	@$< grade $(call as_path,$(value IN)) --out $(call as_path,$(value OUT)) $(ARGS)

# handin/author/ladders.py asks these workers which rows the expert and the rungs have.
describe-solutions: $(addprefix $(BUILD)/workers/,expert $(RUNGS))

# These rules make a handout's copy of the lab. The solutions are compiled with the course's flags
# and sizes, for each kind of vector unit, and with CROSS_CC for the other architecture too. Files
# that the lab includes from beside its folder are put beside lab/.
HANDOUT := $(BUILD)/handout
OWN_KINDS := $(VECTOR_KINDS_$(ARCH))
CROSS_KINDS := $(if $(CROSS_CC),$(VECTOR_KINDS_$(filter-out $(ARCH),x86_64 aarch64)))
GPU_KIND := $(if $(CUDA_ON),$(ARCH)-cuda$(CUDA_MAJOR))

# $(call jobs,KINDS,TABLES): a target compile/KIND/TABLE for each pair.
jobs = $(foreach kind,$(1),$(addprefix compile/$(kind)/,$(2)))
WITH_C := $(filter-out $(SOLUTIONS_ALL_CUDA),$(SOLUTIONS))
OWN_JOBS := $(call jobs,$(OWN_KINDS),$(WITH_C))
CROSS_JOBS := $(call jobs,$(CROSS_KINDS),$(WITH_C))
GPU_JOBS := $(call jobs,$(GPU_KIND),$(SOLUTIONS_ALL_CUDA) $(SOLUTIONS_HALF_CUDA))
JOBS := $(OWN_JOBS) $(CROSS_JOBS) $(GPU_JOBS)

# An autograder's copy has the secret data too.
WITH_SECRETS =

handout-lab: ## the lab as a handout has it, in build/handout/lab/
handout-lab: $(JOBS) | $(HANDOUT)/lab
	@CC=$(call quote,$(CC)) sh mk/lab/copy-files.sh --all $(LAB_PATH) $(HANDOUT)/lab \
	    problems.c $(LAB_HEADER) $(LAB_STARTER) $(LAB_CUDA_STARTER)
	@$(if $(LAB_DATA),sh mk/lab/data-files.sh $(if $(WITH_SECRETS),copy_all,copy_public) \
	    $(call quote,$(LAB_DATA)) $(HANDOUT)/lab/data)
	@sh handin/stand-ins.sh $(LAB_PATH) $(HANDOUT)/lab '$(SIZES_TIMED)' '$(DEVICE_N)' \
	    $(foreach table,$(SOLUTIONS),$(C_FILE_$(table)))

# handin/measure/copied_code.py looks for these objects' code in hand-ins. A solution that fails to
# compile here is in no handout either, so nobody can have copied it.
solution-objects: OR_ELSE = 2>/dev/null || true
solution-objects: $(JOBS)

# Without Landlock a hand-in runs as another user, who must not read the solutions in these two
# folders.
$(HANDOUT)/lab: FORCE
	@rm -rf $(HANDOUT) && mkdir -p $@ $(BUILD)/kinds && chmod go= $(HANDOUT) $(BUILD)/kinds

$(OWN_JOBS): private FOR_KIND = $(call for_vectors,$(*D)) CUDA_ON=
$(CROSS_JOBS): private FOR_KIND = $(call for_vectors,$(*D)) CUDA_ON= \
    CC=$(call quote,$(CROSS_CC)) CFLAGS='$(filter-out -m%,$(CFLAGS))' \
    CXX=$(call quote,$(call twin_of,$(CROSS_CC))) CXXFLAGS='$(filter-out -m%,$(CXXFLAGS))'
$(GPU_JOBS): private FOR_KIND = $(call for_vectors,none) \
    CUDA_ARCH='$(CUDA_ARCH_FOR_ANY_GPU) --threads 0'

# A solution that uses one kind's own intrinsics is left out for the kinds that lack them.
$(filter-out compile/$(VECTORS)/%,$(OWN_JOBS) $(CROSS_JOBS)): private OR_ELSE = \
    2>/dev/null || echo 'The $(*F) does not compile for $(*D), so students with such a processor go without it.'

$(JOBS): compile/%: $(STAMPS)/settings.sh $(TABLE_PROGRAMS:%=$(BUILD)/%) $(HANDOUT)/lab
	@$(build_worker) GOAL=handout FOLDER=$(BUILD)/kinds/$(*D) $(call files_of,$(*F)) \
	    INTO=$(HANDOUT)/lab/solutions/compiled/$(*D) $(FOR_KIND) $(OR_ELSE)
