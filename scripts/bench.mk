# PNGs are compressed by libdeflate, which is faster than zlib.
PACKAGES += libdeflate

# make bench           every benchmark, one after another; it needs Node 20 with npm, and
#                      `scripts/install-packages bench browser test`
# make bench-gerstner  the table of docs/performance.md; it needs only `scripts/install-packages bench`
# make bench-engine    three.js on the same job, the stages, the reference's rate and scaling; PARTS picks among them
# make bench-planted CAPTURES=DIR  plants faults in saved captures (docs/planted.md); OPTIONS holds its other options,
#                      such as `--faults map` for only the faults in normal maps.
#                      It is no part of `make bench`, as the captures are not in the project.
BENCHMARKS := gerstner engine capture guessing mending skinning page audit formats
PARTS ?= threejs stages oracle scaling

.PHONY: bench bench-gerstner bench-engine bench-planted bench-files
bench:
	@for each in $(BENCHMARKS); do echo "## $$each"; $(MAKE) -s bench-$$each || failed=1; done; exit $${failed:-0}

bench-files:
	@mkdir -p $(BUILD)/bench
	@cp scripts/bench/*.* $(BUILD)/bench

bench-gerstner: $(BUILD)/norma bench-files
	@cd $(BUILD)/bench && ./bench.py ../norma moderngl

bench-engine: $(BUILD)/norma $(BUILD)/bench/oracle bench-files
	@cd $(BUILD)/bench && npm install --silent --no-package-lock --no-audit --no-fund
	@cd $(BUILD)/bench && ./bench.py ../norma $(PARTS)

bench-planted: $(BUILD)/norma
	$(if $(CAPTURES),,$(error name a folder of saved captures: make bench-planted CAPTURES=DIR))
	@PYTHONPATH=scripts/bench /usr/bin/python3 -m planted "$(CAPTURES)" --norma $(BUILD)/norma --log $(BUILD)/planted.jsonl $(OPTIONS)

$(BUILD)/bench/oracle: scripts/bench/oracle.c $(BUILD)/libnorma.a
	@mkdir -p $(@D)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
