# Times index.html with 500 results. It needs `scripts/install-packages browser`.
.PHONY: bench-page
bench-page: $(BUILD)/norma
	@scripts/bench/page.py $(BUILD)/norma
