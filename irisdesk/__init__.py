"""IrisDesk, a desktop iris enrollment station."""

__version__ = "0.1.0"
