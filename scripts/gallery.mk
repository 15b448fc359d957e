# Rewrites docs/gallery.md, the list in docs/causes.md and their pictures from the shipped scenes. Needs python3-pil.
.PHONY: gallery
gallery: $(BUILD)/norma
	scripts/gallery.py $(BUILD)/norma
