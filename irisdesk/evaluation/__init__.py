"""Measure recognition on labelled sets."""
