import ast
import re

from rumorcore.core.settings import PREFIX, Settings
from train.tables import ROOT

READERS = {"environ", "environb", "getenv", "expandvars", "BaseSettings"}


def reads_the_environment(source):
    nodes = ast.walk(ast.parse(source))
    return any(getattr(node, own, None) in READERS for node in nodes for own in ("attr", "name"))


def test_only_settings_reads_the_environment():
    files = [path for folder in ("rumorcore", "app") for path in (ROOT / folder).rglob("*.py")]
    readers = [path for path in files if reads_the_environment(path.read_bytes())]
    assert readers == [ROOT / "rumorcore" / "core" / "settings.py"]


def test_every_setting_is_described_and_the_manual_names_no_other():
    assert all(field.description for field in Settings.model_fields.values())
    manual = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(rf"{PREFIX}([A-Z_]+)", manual))
    assert named == {name.upper() for name in Settings.model_fields}
