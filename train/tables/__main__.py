"""Writes the manual's tables and the JSON Schema."""

import json

from rumorcore.ingest.native import json_schema
from train.tables import ROOT, pages

if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
    (ROOT / "docs" / "schema.json").write_text(json.dumps(json_schema(), indent=1) + "\n", "utf-8")
