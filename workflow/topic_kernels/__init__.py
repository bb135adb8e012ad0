"""Classify documents and images by their topic-model features.

`__init__.pyi` lists the public names. Each loads on first use, so importing the package is free.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
