# What the search for an edit costs, and how often it is right. CLONES holds the repositories that
# scripts/bench/mutation/shaders.txt names, each as OWNER+NAME; without them only norma's own shaders are mutated.
CLONES ?= $(BUILD)/clones
.PHONY: bench-mending bench-mutations
bench-mending: $(BUILD)/norma
	@scripts/bench/mending.py $(BUILD)/norma

bench-mutations: $(BUILD)/norma
	@scripts/bench/mutate.py $(BUILD)/norma $(CLONES)
