"""Every public name has a real type in an editor, documents its parameters and is in the manual."""

import ast
import inspect
import re
from dataclasses import is_dataclass
from pathlib import Path

import pytest

import rumorcore

MANUAL = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")


def public_calls():
    """Cases and predictions are left out: the manual's tables give their fields."""
    calls = {name: getattr(rumorcore, name) for name in rumorcore.__all__}
    calls = {name: c for name, c in calls.items() if inspect.isfunction(c) or is_dataclass(c)}
    methods = sorted(set(re.findall(r"Predictor\.(\w+)\(", MANUAL)))
    calls |= {f"Predictor.{name}": getattr(rumorcore.Predictor, name) for name in methods}
    return calls | {"Predictor": rumorcore.Predictor}


def test_an_editor_sees_the_names_that_python_does():
    tree = ast.parse(inspect.getsource(rumorcore))
    for_editors = next(node for node in tree.body if isinstance(node, ast.If)).body
    seen = {alias.asname: node.module for node in for_editors for alias in node.names}
    assert seen == {name: f"rumorcore.{home}" for name, home in rumorcore._HOMES.items()}


def test_the_manual_has_every_name():
    assert [name for name in rumorcore.__all__ if not re.search(rf"`{name}[`(]", MANUAL)] == []


@pytest.mark.parametrize("name", public_calls())
def test_every_parameter_is_typed_and_documented(name):
    call = public_calls()[name]
    parameters = [p for p in inspect.signature(call).parameters.values() if p.name != "self"]
    assert [p.name for p in parameters if p.annotation is p.empty] == []
    arguments = inspect.getdoc(call).partition("Args:\n")[2].partition("\n\n")[0]
    assert re.findall(r"^    \*?(\w+): ", arguments, re.M) == [p.name for p in parameters]
