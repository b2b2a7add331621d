"""Two Numba tools that let the perceptron's loops be split into small functions at no cost in speed."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from theory.support import compiling

F = TypeVar("F", bound=Callable[..., Any])


def inline(function: F) -> F:
    """Compile a function into the kernel that calls it. It must neither create nor return an array.

    Without its runtime (the option is in the docstring of ``register_jitable``), Numba counts no references
    to the arrays that are passed. On small samples that counting takes longer than the learning.
    """
    return compiling.inline(function, _nrt=False)


def dense_or_sparse(dense: F, sparse: F) -> F:
    """An inline function that is ``sparse`` if its first argument is a tuple, and else ``dense``."""

    def either(*args: Any) -> Any:
        return (sparse if isinstance(args[0], tuple) else dense)(*args)

    def choose_by_type(*args: Any) -> Any:
        from numba import types

        return sparse if isinstance(args[0], types.BaseTuple) else dense

    return cast(F, compiling.compile_as(either, choose_by_type, forceinline=True, _nrt=False))
