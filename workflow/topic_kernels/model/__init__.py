"""A method: features and a classifier, fitted to a corpus. A model file holds one."""
