# Installing and packaging. The binary holds its scenes and shaders, so it needs no other file but the
# library that `norma run` preloads.
PREFIX ?= /usr/local

# SOURCE:DESTINATION, below PREFIX.
SHARED_FILES := $(PRELOAD):lib/norma/$(notdir $(PRELOAD)) \
	src/input/vulkan/layer.json:lib/norma/$(VULKAN_LAYER) \
	$(NPM_PACKAGE):share/norma/norma-capture.tgz \
	$(BUILD)/norma.1:share/man/man1/norma.1 \
	scripts/completion.bash:share/bash-completion/completions/norma \
	$(foreach file,$(wildcard schemas/*.json),$(file):share/norma/$(notdir $(file))) \
	LICENSE:share/doc/norma/copyright \
	$(foreach file,$(wildcard README.md docs/*.md docs/*/*.*),$(file):share/doc/norma/$(file))

define install_below
	install -D -m 755 $(BUILD)/norma "$1/bin/norma"
	@for pair in $(SHARED_FILES); do install -D -m 644 "$${pair%:*}" "$1/$${pair#*:}" || exit; done
endef

.PHONY: install uninstall deb reference

install: $(BUILD)/norma $(PRELOAD) $(NPM_PACKAGE) $(BUILD)/norma.1
	$(call install_below,$(DESTDIR)$(PREFIX))

uninstall:
	cd "$(DESTDIR)$(PREFIX)" && rm -rf bin/norma lib/norma share/norma share/doc/norma share/man/man1/norma.1 \
		share/bash-completion/completions/norma

$(BUILD)/norma.1: $(BUILD)/norma scripts/manpage
	@scripts/manpage $(BUILD)/norma > $@.part && mv $@.part $@

deb: $(BUILD)/norma $(PRELOAD) $(NPM_PACKAGE) $(BUILD)/norma.1
	@rm -rf $(BUILD)/deb
	$(call install_below,$(BUILD)/deb/root/usr)
	@scripts/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

# Stores the shipped scenes' references afresh. Look at what changed before committing it.
reference: $(BUILD)/norma
	rm -rf $(BUILD)/reference
	$(BUILD)/norma check scenes --images none --out $(BUILD)/reference-out --reference $(BUILD)/reference --update
	rm -rf reference
	mv $(BUILD)/reference reference
