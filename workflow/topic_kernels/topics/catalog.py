"""The topic models by their names in a config. Each is imported only when asked for."""

from importlib import import_module
from typing import Any

MODELS = {
    "lda": ("topic_kernels.topics.lda", "LDA"),
    "hdp": ("topic_kernels.topics.hdp", "HDP"),
    "direct-hdp": ("topic_kernels.topics.mc2", "DirectHDP"),
    "hlda": ("topic_kernels.topics.hlda", "HLDA"),
    "plsi": ("topic_kernels.topics.plsi", "PLSI"),
    "mc2": ("topic_kernels.topics.mc2", "MC2"),
}


def model_class(name: str) -> Any:
    module, cls = MODELS[name]
    return getattr(import_module(module), cls)
