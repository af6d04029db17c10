"""Pictures of eyes and strips, and the editor of their boundaries and masks."""
