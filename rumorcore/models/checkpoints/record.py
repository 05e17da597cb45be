"""How often verdicts were right on cases that took no part in training."""

from pydantic import Field

from rumorcore.models.checkpoints.calibration import Stored

FEWEST_CASES = 30
CONCLUSIVE_SHARE = 0.75


class Band(Stored):
    """Held-out verdicts of one label, from this confidence up to the next band's."""

    floor: float
    cases: int
    right: int


class TrackRecord(Stored):
    where: str
    """What the cases were, to end "right 6 times in 10 …"."""
    bands: dict[str, list[Band]]
    """For each label, in rising order of confidence."""
    thresholds: dict[str, float]
    """The confidence from which a label is conclusive. A label that is absent never is."""
    shares: dict[str, float] = Field(default_factory=dict)
    """Each label's share of the held-out cases: how often guessing it would have been right."""
    named_from: dict[str, float] | None = None
    """The confidence from which a thread's headline names each label, where those were chosen."""

    def is_conclusive(self, label: str, confidence: float) -> bool:
        return label in self.thresholds and confidence >= self.thresholds[label]

    def band(self, label: str, confidence: float) -> Band | None:
        """None where there were too few verdicts of that label to measure."""
        bands = self.bands.get(label, [])
        reached = [band for band in bands if confidence >= band.floor] or bands[:1]
        return reached[-1] if reached else None

    def words(self, label: str, confidence: float) -> str:
        band = self.band(label, confidence)
        if band is None:
            return f"There were too few verdicts like this {self.where} to measure them."
        tenths = round(10 * band.right / band.cases)
        if tenths == 10 and band.right < band.cases:
            often = "more than 9 times in 10"
        else:
            often = f"{tenths} time{'s' * (tenths != 1)} in 10"
        counts = f"{band.right:,} of {band.cases:,}"
        return f"Verdicts like this were right {often} {self.where} ({counts})."
