"""The table of settings, from the fields of `Settings` and their docstrings."""

from typing import Any

from rumorcore.core.settings import PREFIX, Settings
from train.tables.markdown import table


def _written(default: Any) -> str:
    if isinstance(default, bool):
        return "`on`" if default else "`off`"
    return f"`{default}`" if default else ""


def settings() -> str:
    rows = (
        [
            f"`{PREFIX}{name.upper()}`",
            " ".join((field.description or "").split()),
            "" if field.default_factory else _written(field.default),
        ]
        for name, field in Settings.model_fields.items()
    )
    return table(["Variable", "Sets", "Default"], rows)


TABLES = (settings,)
