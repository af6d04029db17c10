"""The Inspect workspace: find, explain and fix segmentation failures."""
