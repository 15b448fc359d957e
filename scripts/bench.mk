# PNGs are compressed by libdeflate, which is faster than zlib.
PACKAGES += libdeflate

# Measures norma beside the same job in moderngl and in three.js. PARTS picks among peers, stages, oracle and scaling.
# It needs Node 20 with npm, and `scripts/install-packages bench browser`.
.PHONY: bench
bench: $(BUILD)/norma $(BUILD)/bench/oracle
	@cp scripts/bench/*.* $(BUILD)/bench
	@cd $(BUILD)/bench && npm install --silent --no-package-lock --no-audit --no-fund && ./bench.py ../norma $(PARTS)

$(BUILD)/bench/oracle: scripts/bench/oracle.c $(BUILD)/libnorma.a
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
