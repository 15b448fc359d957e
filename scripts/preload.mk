# The library that `norma run` preloads into a program, and which is also its Vulkan layer.
# It is never sanitized, since the program would have to be too,
# and always optimised, which its dlsym relies on.
PRELOAD := $(BUILD)/libnorma-capture.so
PRELOAD_SOURCES := $(wildcard src/input/preload/*.c src/input/vulkan/*.c) src/base/memory.c src/base/text.c
PRELOAD_OBJECTS := $(PRELOAD_SOURCES:src/%.c=$(BUILD)/obj/pic/%.o) $(BUILD)/obj/pic/embedded_files.o
PRELOAD_CFLAGS = $(filter-out -fsanitize% -fno-sanitize%,$(ALL_CFLAGS)) -O2 -fPIC -fvisibility=hidden

VULKAN_LAYER := vulkan/implicit_layer.d/norma.json

all: $(PRELOAD)

$(PRELOAD): | $(BUILD)/$(VULKAN_LAYER)

$(BUILD)/$(VULKAN_LAYER): src/input/vulkan/layer.json
	@install -D -m 644 $< $@

$(PRELOAD): $(PRELOAD_OBJECTS)
	@$(CC) $(PRELOAD_CFLAGS) $(filter-out -fsanitize%,$(LDFLAGS)) -shared -Wl,-z,defs,-z,now,-Bsymbolic -o $@ $^

$(BUILD)/obj/pic/%.o: src/%.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(PRELOAD_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/pic/embedded_files.o: src/input/preload/texels.comp scripts/embed
	@mkdir -p $(@D)
	@scripts/embed $< | $(CC) $(PRELOAD_CFLAGS) -x c -c -o $@ -

-include $(PRELOAD_OBJECTS:.o=.d)
