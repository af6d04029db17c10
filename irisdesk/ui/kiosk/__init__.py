"""The operator's screens: enroll, identify and camera setup."""
