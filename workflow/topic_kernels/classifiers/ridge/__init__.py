"""Kernel ridge classification, tuned and calibrated by exact leave-one-out values."""
