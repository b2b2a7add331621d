"""The checks from which claims are built. Each gives evidence, which a claim yields."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
