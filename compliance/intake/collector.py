import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and few cycles. Searching them for cycles took a third of its time."""
    if not gc.isenabled():  # whoever paused it, in whichever thread, starts it again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
