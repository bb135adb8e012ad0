"""Plumbing that knows nothing of topics: files, digests, seeds, threads and compilation."""
