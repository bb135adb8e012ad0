"""Support vector machines over the registered kernels."""
