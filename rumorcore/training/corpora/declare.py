"""Snopes and PolitiFact, in the GET paper's folds."""

import json
from pathlib import Path

from rumorcore.core import Claim, Evidence
from rumorcore.training.corpora.corpus import VALIDATION_FOLD


def load_declare(folder: Path) -> tuple[list[Claim], dict[str, int]]:
    parts = {VALIDATION_FOLD: "dev.json"} | {fold: f"5fold/test_{fold}.json" for fold in range(5)}
    claims, folds = [], {}
    for fold, name in parts.items():
        for claim_id, row in json.loads((folder / "json" / name).read_bytes()).items():
            claim = Claim(
                id=claim_id,
                claim=row["claim_text"],
                speaker=row.get("claim_source"),
                label=row["cred_label"],
                evidence=[
                    Evidence(text=text, publisher=site) for _, text, site in row["evidences"]
                ],
            )
            claims.append(claim)
            folds[str(claim.id)] = fold
    return claims, folds
