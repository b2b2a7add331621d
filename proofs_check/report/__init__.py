"""The report: one HTML file that needs no network, and can be read without its script.

The playground draws with this package's charts, so importing it loads nothing more.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
