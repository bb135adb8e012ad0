"""Topic models under one contract: fit, transform, topics."""
