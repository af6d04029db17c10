"""Rank segmentation failures and keep corrections."""
