# make pairs           counts the verdicts on 1,000 generated pairs of a right and a wrong shader
# make bench-skinning  times a check of 100,000 skinned and morphed vertices
PAIRS ?= 1000

.PHONY: pairs bench-skinning
pairs: $(BUILD)/norma
	NORMA=$< /usr/bin/python3 tests/e2e/pairs.py $(PAIRS)

bench-skinning: $(BUILD)/norma
	/usr/bin/python3 scripts/bench/skinning.py $<
