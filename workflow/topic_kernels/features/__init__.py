"""From a corpus to the rows that a kernel or a classifier reads."""
