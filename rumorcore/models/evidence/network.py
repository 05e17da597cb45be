"""The evidence reader: a head on a frozen inference model, one head for each base."""

from pydantic import Field
from torch import Tensor, nn

from rumorcore.backends.pair_model import ENGLISH_BASE, MULTILINGUAL_BASE
from rumorcore.backends.transformer import Pretrained
from rumorcore.models.evidence.featurizer import PassageBatch, PassageFeaturizer
from rumorcore.models.evidence.head import PassageHead
from rumorcore.models.shared.featurizer import RecipeTable
from rumorcore.models.shared.network import Network, Output, Shape

ENGLISH, MULTILINGUAL = "english", "multilingual"


class EvidenceReaderSettings(RecipeTable):
    bases: dict[str, Pretrained] = Field(
        default={ENGLISH: ENGLISH_BASE, MULTILINGUAL: MULTILINGUAL_BASE}
    )
    hidden: int = 128


class EvidenceReader(Network):
    """Whether a passage supports a claim, refutes it, only reports it, or does none of these.

    Its shape's labels are those of the claim's verdict, and its sizes are the bases' widths.
    """

    title = "The evidence reader"
    summary = "Reads each passage against the claim, and points to the sentence that decides."
    paper = (
        "a small network that pools a passage's windows, on the frozen states of "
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
        return Output(self.heads[ENGLISH](data).logits)
