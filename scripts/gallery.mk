# Rewrites docs/gallery.md, the list in docs/causes.md and their pictures from the shipped scenes. It needs
# python3-pil and chromium.
.PHONY: gallery
gallery: $(BUILD)/norma
	scripts/gallery.py $(BUILD)/norma

# Redraws the figures of docs/why-normals-go-wrong.md and docs/figures.md from the shipped scenes. It needs python3-pil.
.PHONY: manual-figures
manual-figures: $(BUILD)/norma
	scripts/gallery_figures.py $(BUILD)/norma
