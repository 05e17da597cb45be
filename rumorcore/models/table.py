"""Every model, by name."""

from collections.abc import Iterable
from difflib import get_close_matches

from rumorcore.core.errors import InputError
from rumorcore.models.baseline.network import Baseline
from rumorcore.models.ebgcn.network import EBGCN
from rumorcore.models.evidence.network import EvidenceReader
from rumorcore.models.get.network import GET
from rumorcore.models.psin.network import PSIN
from rumorcore.models.rvnn.network import BottomUpRvNN, TopDownRvNN
from rumorcore.models.shared.network import Network
from rumorcore.models.stance.network import StanceReader

NETWORKS: dict[str, type[Network]] = {
    "nli": EvidenceReader,
    "get": GET,
    "rvnn-bu": BottomUpRvNN,
    "rvnn-td": TopDownRvNN,
    "ebgcn": EBGCN,
    "psin": PSIN,
    "baseline": Baseline,
    "stance": StanceReader,
}


def suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name.lower(), list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def network_type(name: str) -> type[Network]:
    if name not in NETWORKS:
        raise InputError(
            f"There is no model '{name}'.{suggestion(name, NETWORKS)} "
            f"The models are {', '.join(NETWORKS)}."
        )
    return NETWORKS[name]
