# The libraries behind model and image files. Draco and OpenEXR have C++ interfaces, so one file for each is C++.
PACKAGES += draco libwebp libwebpmux libtiff-4 libjpeg
LIBS += -lmeshoptimizer
SOURCES += $(patsubst %.cpp,%.c,$(wildcard src/*/*.cpp))
CPP_FLAGS = -std=c++17 $(filter-out -std=c11 -Wstrict-prototypes,$(ALL_CFLAGS))

$(BUILD)/obj/%.o: src/%.cpp
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CPP_FLAGS) -MMD -MP -c -o $@ $<
