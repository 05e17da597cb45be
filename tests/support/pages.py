"""Drives the app without a browser."""

import threading
from pathlib import Path

APP = Path(__file__).parents[2] / "app"


def run(app):
    """Runs the page, and again after the work in its background, as a browser would."""
    app = app.run()
    while not app.exception and _is_still_reading(app):
        for thread in threading.enumerate():
            if thread.name == "work":
                thread.join()
        app = app.run()
    assert not app.exception
    return app


def _is_still_reading(app):
    return any(getattr(own.proto, "id", "").endswith("still-reading") for own in app.main)


def go(app, name):
    return run(app.switch_page(f"views/{name}.py"))


def press(app, label):
    return run(next(button for button in app.button if button.label == label).click())
