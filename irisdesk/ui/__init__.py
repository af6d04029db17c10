"""The window: show and ask."""
