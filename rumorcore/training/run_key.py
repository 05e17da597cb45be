"""Names a training run by all that decides its result, so that stale work is never reused."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import joblib

# The rest of the library reaches a run only through its features, which are hashed by value.
_HASHED = ("rumorcore.models.", "rumorcore.training.")
_TRAINING_MODULE = "rumorcore.training.folds"
_LIBRARIES = ("torch", "torch-geometric", "lightning", "scikit-learn", "numpy")
_KEY_LENGTH = 16


def run_key(classes: Iterable[type], *values: Any) -> str:
    """A digest of `values`, of the training code, and of these classes' code with its imports."""
    modules = _with_imports([_TRAINING_MODULE, *(kind.__module__ for kind in classes)])
    code = [_parsed(module)[0] for module in sorted(modules)]
    return digest_of([code, [version(name) for name in _LIBRARIES], values])[:_KEY_LENGTH]


def digest_of(value: Any) -> str:
    """Of plain data and arrays, the same in every process."""
    return joblib.hash(value, "sha1")


def _with_imports(modules: list[str]) -> set[str]:
    found: set[str] = set()
    while modules:
        module = modules.pop()
        if module not in found:
            found.add(module)
            modules += [name for name in _parsed(module)[1] if name.startswith(_HASHED)]
    return found


@cache
def _parsed(module: str) -> tuple[str, list[str]]:
    """A module's code, less its comments, docstrings and layout, and the modules it imports."""
    spec = find_spec(module)
    assert spec and spec.origin
    tree = ast.parse(Path(spec.origin).read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return digest_of(ast.dump(tree)), list(_imports(tree))


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("rumorcore."):
            yield str(node.module)
            package = find_spec(str(node.module))
            if package and package.submodule_search_locations:
                inside = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from filter(find_spec, inside)
