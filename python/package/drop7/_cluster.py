"""The machines that a call runs on."""

import contextlib
import os
import warnings
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from drop7 import _native

Workers: TypeAlias = bool | str | Sequence[str]

# From `cluster`, past contextlib and the function that uses it, to that function's caller.
CALLER = 4

# Workers stay connected between calls. A forked process has none of its parent's threads, so the key has
# the process's id.
_started: dict[tuple[int, int | None, tuple[str, ...] | None], _native.Cluster] = {}


def _names(workers: Workers) -> tuple[str, ...] | None:
    """`None` is no workers, and no names is all that can be found."""
    if workers is True:
        return ()
    if not workers:
        return None
    if isinstance(workers, int):
        raise TypeError("workers is True or a list of other machines; threads sets this machine's count")
    return (workers,) if isinstance(workers, str) else tuple(workers)


@contextlib.contextmanager
def cluster(threads: int | None, workers: Workers) -> Iterator[_native.Cluster]:
    """The cluster for one call. Afterwards it warns of each worker that could not be used."""
    names = _names(workers)
    key = (os.getpid(), threads, names)
    machines = _started.get(key) or _started.setdefault(key, _native.Cluster(threads, names))
    try:
        yield machines
    finally:
        for trouble in machines.troubles():
            warnings.warn(trouble, RuntimeWarning, stacklevel=CALLER)
