"""The station's rules, shared by the window, the commands and the Python API."""
