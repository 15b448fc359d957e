# `make` builds build/norma. It never installs packages: scripts/quickstart does.
VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g

PACKAGES := libpng yaml-0.1 jansson cairo-ft assimp stb
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
# The evaluator's fp32 values must round after every operation, so nothing may fuse a multiply with an add.
FLOATS := -ffp-contract=off -fno-math-errno -fno-trapping-math
EMBEDDED := $(shell find src/shader/program scenes -type f ! -name '*.[ch]' ! -name '*.cpp') $(wildcard src/*/*/*.css src/*/*/*.js src/*/*/*.flags)
SOURCES := $(sort $(filter-out src/input/preload/% src/input/vulkan/%,$(wildcard src/*/*.c src/*/*/*.c)))

# Each of these may add to PACKAGES, INCLUDES, LIBS and EMBEDDED. Those with recipes that need the final
# values as prerequisites come last.
.DEFAULT_GOAL := all
LATE := scripts/fuzz.mk scripts/install.mk
include $(filter-out $(LATE),$(wildcard scripts/*.mk))

PACKAGE_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) OpenEXR cglm))
INCLUDES := -Isrc $(PACKAGE_INCLUDES) $(INCLUDES)
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -DNORMA_VERSION='"$(VERSION)"' -pthread $(INCLUDES) $(WARNINGS) $(FLOATS) \
	$(CPPFLAGS) $(CFLAGS)
LIBS := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES) OpenEXR) $(LIBS) \
	-Wl,--start-group $(shell pkg-config --libs spirv glslang) -lglslang-default-resource-limits -Wl,--end-group \
	-lstdc++ -ldl -lm -pthread

OBJECTS := $(SOURCES:src/%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/embedded_files.o
MAIN := $(BUILD)/obj/cli/main.o
EMBEDDED := $(sort $(EMBEDDED))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))
TEST_SUPPORT := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))

.PHONY: all unit-tests clean print-cflags print-cxxflags
all: $(BUILD)/norma
unit-tests: $(UNIT_TESTS)

$(BUILD)/norma: $(MAIN) $(BUILD)/libnorma.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/libnorma.a: $(filter-out $(MAIN),$(OBJECTS))
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# The oracle's loops are written to be vectorised, which older compilers only do when asked.
$(BUILD)/obj/shader/tape/evaluate.o: FLOATS += -ftree-vectorize -funroll-loops

$(BUILD)/obj/embedded_files.o: $(EMBEDDED) $(sort $(dir $(EMBEDDED))) scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $(EMBEDDED) > $(BUILD)/embedded_files.c
	@$(CC) $(ALL_CFLAGS) -c -o $@ $(BUILD)/embedded_files.c

$(BUILD)/tests/%: tests/unit/%.c $(TEST_SUPPORT) $(wildcard tests/unit/*.h) $(BUILD)/libnorma.a
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(ALL_CFLAGS) -Wno-conversion $(LDFLAGS) -o $@ $< $(TEST_SUPPORT) $(BUILD)/libnorma.a $(LIBS) \
		$(shell pkg-config --libs cmocka)

print-cflags:
	@echo $(ALL_CFLAGS)

print-cxxflags:
	@echo $(CPP_FLAGS)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
include $(LATE)
