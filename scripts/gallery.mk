# Rewrites docs/gallery.md, the list in docs/causes.md and their pictures from the shipped scenes. It needs
# python3-pil and chromium.
.PHONY: gallery
gallery: $(BUILD)/norma
	scripts/gallery.py $(BUILD)/norma
