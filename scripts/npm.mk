# The npm package norma-capture, from the modules that the binary embeds. It needs no Node to build.
NPM_PACKAGE := $(BUILD)/norma-capture-$(VERSION).tgz
RECORDER_FILES := $(wildcard src/input/browser/*.js) src/input/browser/webgpu.flags

.PHONY: npm
npm: $(NPM_PACKAGE)

$(NPM_PACKAGE): $(wildcard src/input/playwright/*) $(RECORDER_FILES) docs/playwright.md LICENSE
	@rm -rf $(BUILD)/npm
	@install -D -m 644 -t $(BUILD)/npm/package/browser $(RECORDER_FILES)
	@install -D -m 644 -t $(BUILD)/npm/package/playwright src/input/playwright/*.mjs
	@install -m 644 -t $(BUILD)/npm/package src/input/playwright/index.d.mts LICENSE
	@install -m 644 docs/playwright.md $(BUILD)/npm/package/README.md
	@sed 's/VERSION/$(VERSION)/' src/input/playwright/package.json > $(BUILD)/npm/package/package.json
	@tar -czf $@.part -C $(BUILD)/npm --sort=name --owner=0 --group=0 package && mv $@.part $@
	@echo $@
