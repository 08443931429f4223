import gc
import sys

from django.apps import AppConfig


class Compliance(AppConfig):
    name = "compliance"

    def ready(self) -> None:
        """Screening keeps the interpreter busy and holds millions of objects, while other threads answer people."""
        # A thread gives up the interpreter's lock for each row that it reads, and by default waits 5 ms to get it back.
        sys.setswitchinterval(0.0002)
        # A full collection stops every thread, and by default takes a seventh of a large batch's time.
        gc.set_threshold(50_000)
