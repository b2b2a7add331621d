"""How many threads are worth starting."""

import os


def usable_cores() -> int:
    """The number of cores that this process may run on.

    It ignores a container's quota. joblib's count heeds that, but its import would slow each short command.
    """
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
