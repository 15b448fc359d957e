# Times audit and repair on a million triangles with a 4096 x 4096 map. NORMA_BEFORE may name an earlier norma.
.PHONY: bench-audit
bench-audit: $(BUILD)/norma
	@NORMA=$< /usr/bin/python3 tests/e2e/benchmark_audit.py
