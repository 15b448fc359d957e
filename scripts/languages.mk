# Reading shaders in other languages and in scripts, and checking them with no flags.
#   make bench-guessing  how long guessing adds to a run
PACKAGES += spirv-cross-c-shared
FUZZ_SEEDS_script := $(wildcard tests/fuzz/seeds/script/*)
FUZZ_SEEDS_effect := $(wildcard tests/fuzz/seeds/effect/*)

.PHONY: bench-guessing
bench-guessing: $(BUILD)/norma
	/usr/bin/python3 scripts/bench/guessing.py $<
