"""The tmk command."""
