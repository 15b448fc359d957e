# Rewrites docs/gallery.md and its pictures from the shipped scenes. Needs python3-pil.
.PHONY: gallery
gallery: $(BUILD)/norma
	scripts/gallery.py $(BUILD)/norma
