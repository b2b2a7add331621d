"""The few functions of SciPy that the prover, the falsifier and the intervals call, in plain NumPy.

The playground installs this folder under the name ``scipy``, so its own imports are relative.
Everywhere else the real SciPy is used.
"""

from . import optimize, spatial, special

__all__ = ["optimize", "spatial", "special"]
