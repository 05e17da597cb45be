"""The app's state is plain data, apart from what draws it."""

import re
from pathlib import Path

STATE = Path(__file__).parents[2] / "app" / "state"


def test_the_state_imports_no_component_and_draws_nothing():
    source = "\n".join(path.read_text("utf-8") for path in STATE.glob("*.py"))
    assert not re.findall(r"(?:from|import) (?:components|views)\b", source)
    used = set(re.findall(r"\bst\.(\w+)", source))
    assert used == {"session_state", "query_params", "context", "get_option"}
