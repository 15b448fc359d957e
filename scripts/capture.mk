# Base64, for Chromium's debugging protocol.
# AddressSanitizer has wrappers for its base64 calls, so the linker must not take it for unneeded.
LIBS += -Wl,--push-state,--no-as-needed -lresolv -Wl,--pop-state

FUZZ_SEEDS_capture := $(wildcard tests/fuzz/seeds/capture/*)

# Times `norma run` on a page of 50 meshes, beside Chromium showing it once.
.PHONY: bench-capture
bench-capture: $(BUILD)/norma
	@scripts/javascript/install
	@scripts/bench/capture.py $<
