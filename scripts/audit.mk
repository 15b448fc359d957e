# Times audit and repair on a million triangles with a 4096 x 4096 map. NORMA_BEFORE may name an earlier norma.
.PHONY: bench-audit
bench-audit: $(BUILD)/norma
	@NORMA=$< /usr/bin/python3 tests/e2e/benchmark_audit.py

# Plants faults in the models and maps of ASSETS, a folder, and counts what audit finds and repair does (docs/audit.md).
.PHONY: bench-assets
bench-assets: $(BUILD)/norma
	$(if $(ASSETS),,$(error name a folder of models and maps: make bench-assets ASSETS=DIR))
	@PYTHONPATH=scripts/bench /usr/bin/python3 -m planted_assets "$(ASSETS)" --norma $< --log $(BUILD)/planted-assets.jsonl $(OPTIONS)
