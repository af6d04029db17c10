"""The rules of capture at a kiosk, free of any window."""
