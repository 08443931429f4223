import gc
import sys

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class Compliance(AppConfig):
    name = "compliance"

    def ready(self) -> None:
        from compliance.models import triggers  # models cannot be imported before this

        post_migrate.connect(triggers.install, sender=self)
        # Screening keeps the interpreter busy and holds millions of objects, while other threads answer people.
        # A thread gives up the interpreter's lock for each row that it reads, and by default waits 5 ms to get it back.
        sys.setswitchinterval(0.0002)
        # A full collection stops every thread, and by default takes a seventh of a large batch's time.
        # The young are collected in small lots, as a lot of 50,000 would hold up a page for 50 ms.
        gc.set_threshold(10_000, 1, 20)
