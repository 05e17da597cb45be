"""The evidence reader: a head on a frozen inference model, one head for each backbone."""

from pydantic import Field
from torch import Tensor, nn

from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.backends.pair_model import ENGLISH_LARGE, MULTILINGUAL_BASE
from rumorcore.backends.transformer import Pretrained
from rumorcore.models.evidence.featurizer import PassageBatch, PassageFeaturizer
from rumorcore.models.evidence.head import PassageHead
from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape

ENGLISH, MULTILINGUAL = "english", "multilingual"


def base_for(language: str) -> str:
    return ENGLISH if language == "en" else MULTILINGUAL


class EvidenceReaderSettings(RecipeTable):
    bases: dict[str, Pretrained] = Field(
        default={ENGLISH: ENGLISH_LARGE, MULTILINGUAL: MULTILINGUAL_BASE}
    )
    """The backbones, by the text that they read."""
    encoders: dict[str, Pretrained] = Field(
        default={ENGLISH: DEFAULT_ENCODER, MULTILINGUAL: MULTILINGUAL_ENCODER}
    )
    """The sentence encoders that look over a long passage first."""
    hidden: int = 128


class EvidenceReader(Network):
    """Whether a passage supports a claim, refutes it, only reports it, or does none of these.

    It has a head for English and one for other languages. `shape.sizes` has the backbones' widths.
    """

    title = "The evidence reader"
    summary = "Reads each passage against the claim, and points to the sentence that decides."
    paper = (
        "a small network on the frozen states of "
        "DeBERTaV3 (He et al., 2021) as tuned for inference by Laurer et al. (2022)"
    )
    reads = "claim"
    gives = "bearings"
    featurizer_type = PassageFeaturizer
    settings_type = EvidenceReaderSettings

    def __init__(self, shape: Shape, settings: EvidenceReaderSettings) -> None:
        super().__init__(shape, settings)
        self.heads = nn.ModuleDict(
            {base: PassageHead(shape.sizes[base], settings.hidden) for base in settings.bases}
        )

    def forward(self, data: PassageBatch, topic: Tensor | None = None) -> Output:
        """The bearings of English passages. `heads` has the others' too."""
        return Output(self.heads[ENGLISH](data)[0])
