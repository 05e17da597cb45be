"""Drives the app without a browser."""

from pathlib import Path

APP = Path(__file__).parents[2] / "app"


def run(app):
    app = app.run()
    assert not app.exception
    return app


def go(app, name):
    return run(app.switch_page(f"views/{name}.py"))


def press(app, label):
    return run(next(button for button in app.button if button.label == label).click())
