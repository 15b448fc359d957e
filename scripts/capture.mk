# Base64, for Chromium's debugging protocol.
LIBS += -lresolv

FUZZ_SEEDS_capture := $(wildcard tests/fuzz/seeds/capture/*)

# Times `norma run` on a page of 50 meshes, beside Chromium showing it once.
.PHONY: bench-capture
bench-capture: $(BUILD)/norma
	@scripts/javascript/install
	@scripts/bench/capture.py $<
