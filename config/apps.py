from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Makes ours the Celery app that `shared_task` and `current_app` resolve to, in every process.
        import_module("config.celery")
