"""Make models."""
