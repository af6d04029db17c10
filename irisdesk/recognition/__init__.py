"""From an image to a segmentation, a quality, a strip, a template and a search."""
