"""Kernels: a pairwise part computed once, and a cheap function of it."""
