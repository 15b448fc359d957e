# The libraries behind model and image files. Draco and OpenEXR have C++ interfaces, so one file for each is C++.
# The same rule builds the one call that glslang offers only in C++.
PACKAGES += draco libwebp libwebpmux libtiff-4 libjpeg libzstd
LIBS += -lmeshoptimizer
SOURCES += $(patsubst %.cpp,%.c,$(wildcard src/*/*/*.cpp))
# The C compiler links, and its sanitizer has no run time for checks of vtables.
CPP_FLAGS = -std=c++17 $(filter-out -std=c11 -Wstrict-prototypes,$(ALL_CFLAGS)) -fno-sanitize=vptr

$(BUILD)/obj/%.o: src/%.cpp
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CPP_FLAGS) -MMD -MP -c -o $@ $<

FUZZ_SEEDS_model := $(wildcard tests/fuzz/seeds/model/*)
FUZZ_SEEDS_gpu_texture := $(wildcard tests/fuzz/seeds/gpu_texture/*)
FUZZ_SEEDS_bmp := $(wildcard tests/fuzz/seeds/bmp/*)

# Loading a million triangles, plain and compressed, and posing 100,000 vertices. It needs `scripts/install-packages test`.
.PHONY: bench-formats
bench-formats: $(BUILD)/norma $(BUILD)/bench/load
	@NORMA=$< /usr/bin/python3 tests/e2e/benchmark_formats.py $(BUILD)/bench/load

$(BUILD)/bench/load: scripts/bench/load.c $(BUILD)/libnorma.a
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
