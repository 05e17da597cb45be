"""The measured figures between the manual's `table` markers.

Each module here lists its writers in `TABLES`, and a marker names a writer.
"""

import pkgutil
import re
from importlib import import_module
from pathlib import Path

from train.tables.markdown import ROOT

_MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "__main__"]
    modules = [import_module(f"{__name__}.{name}") for name in names]
    writers = {own.__name__: own for module in modules for own in getattr(module, "TABLES", ())}
    return {
        path: _MARKED.sub(lambda m: f"{m[1]}{writers[m[2]]()}{m[3]}", path.read_text("utf-8"))
        for path in (ROOT / "README.md", ROOT / "benchmarks/README.md", *ROOT.glob("docs/*.md"))
    }
