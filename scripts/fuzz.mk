# libFuzzer under ASan and UBSan, on each target in tests/fuzz.
#   make fuzz         ten minutes each; what it learns is kept in build/fuzz/corpus
#   make fuzz-tracer  one of them
#   make fuzz-quick   a fixed number of runs from a fixed seed
#   make programs     holds the oracle to GL on 2,000 random GLSL programs
# A finding is saved as build/fuzz/TARGET-crash-HASH; build/fuzz/TARGET FILE runs it again.
FUZZ_SECONDS ?= 600
PROGRAMS ?= 2000

FUZZ := build/fuzz
FUZZ_TARGETS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_CFLAGS := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
FUZZ_FOLDERS := base geometry shader draw analysis/diagnose analysis/mend analysis/result input/scene input/capture \
	output/figure output/report output/stored
FUZZ_OPTIONS = -max_len=16384 -timeout=30 -rss_limit_mb=2048 -verbosity=0 -print_final_stats=1 -artifact_prefix=$(FUZZ)/$*-

FUZZ_SEEDS_scene := $(wildcard scenes/*.yaml)
FUZZ_SEEDS_glsl := $(wildcard scenes/*.glsl scenes/*.vert src/shader/program/shaders/*.glsl)
FUZZ_SEEDS_expression := $(wildcard tests/fuzz/seeds/expression/* scenes/*.glsl scripts/bench/mutation/*.vert)
FUZZ_SEEDS_overrides := $(wildcard tests/fuzz/seeds/overrides/*)
FUZZ_SEEDS_report := $(wildcard tests/fuzz/seeds/report/*)
FUZZ_SEEDS_tracer := $(patsubst tests/fuzz/seeds/tracer/%,$(FUZZ)/spirv/%.spv,$(wildcard tests/fuzz/seeds/tracer/*))

.PHONY: fuzz fuzz-quick fuzzers programs
fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-quick: $(FUZZ_TARGETS:%=fuzz-quick-%)

fuzzers: $(FUZZ_SEEDS_tracer)
	@$(MAKE) --no-print-directory BUILD=$(FUZZ) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_TARGETS:%=$(FUZZ)/%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzers
	@mkdir -p $(FUZZ)/corpus/$* && cp $(FUZZ_SEEDS_$*) $(FUZZ)/corpus/$*
	$(FUZZ)/$* $(FUZZ_OPTIONS) -max_total_time=$(FUZZ_SECONDS) $(FUZZ)/corpus/$*

$(FUZZ_TARGETS:%=fuzz-quick-%): fuzz-quick-%: fuzzers
	@rm -rf $(FUZZ)/quick/$* && mkdir -p $(FUZZ)/quick/$* && cp $(FUZZ_SEEDS_$*) $(FUZZ)/quick/$*
	@$(FUZZ)/$* $(FUZZ_OPTIONS) -seed=1 -runs=10000 $(FUZZ)/quick/$* 2>$(FUZZ)/$*.log || { cat $(FUZZ)/$*.log; exit 1; }
	@echo "fuzz-quick: $* is clean"

$(FUZZ)/spirv/%.spv: tests/fuzz/seeds/tracer/%
	@mkdir -p $(@D)
	@glslangValidator --quiet -G --auto-map-locations --auto-map-bindings -o $@ $<

$(FUZZ)/libfuzzed.a: $(filter $(foreach folder,$(FUZZ_FOLDERS),$(BUILD)/obj/$(folder)/%) %/embedded_files.o,$(OBJECTS))
	@rm -f $@
	@$(AR) rcs $@ $^

$(FUZZ_TARGETS:%=$(FUZZ)/%): $(FUZZ)/%: tests/fuzz/%.c tests/fuzz/fuzz.h $(FUZZ)/libfuzzed.a
	@echo "CC $<"
	@$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $< $(FUZZ)/libfuzzed.a $(LIBS)

programs: $(BUILD)/norma
	NORMA=$< /usr/bin/python3 tests/e2e/programs.py $(PROGRAMS)
