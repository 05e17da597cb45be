"""The stance reader's quick pass, a linear head on the sentence encoder, as checkpoints hold it."""

from dataclasses import asdict, dataclass, field

from rumorcore.models.shared.bags import Vocabulary
from rumorcore.models.shared.featurizer import State
from rumorcore.models.stance.linear_head import StanceHead

PINNED_KEY = "stance_reader"


@dataclass(frozen=True)
class PinnedHead(StanceHead):
    """The quick pass of a stored stance reader. A thread checkpoint names it by its digest."""

    digest: str
    files: dict[str, bytes] = field(repr=False)
    """The whole reader, to be saved and published with the checkpoint."""


def head_state(head: StanceHead) -> State:
    values = {"stance": {"vocabulary": asdict(head.vocabulary), "events": head.events}}
    return State(values, {"stance_weight": head.weight, "stance_bias": head.bias})


def head_from(state: State) -> StanceHead:
    values, arrays = state.values["stance"], state.arrays
    vocabulary = Vocabulary(**values["vocabulary"])
    return StanceHead(vocabulary, arrays["stance_weight"], arrays["stance_bias"], values["events"])
