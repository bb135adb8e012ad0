"""The classifiers that a method can end in."""
