"""How often verdicts were right on cases that took no part in training."""

from rumorcore.checkpoints.calibration import Stored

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

    def is_conclusive(self, label: str, confidence: float) -> bool:
        return label in self.thresholds and confidence >= self.thresholds[label]

    def words(self, label: str, confidence: float) -> str:
        bands = self.bands.get(label, [])
        if not bands:
            return f"There were too few verdicts like this {self.where} to measure them."
        band = next((band for band in reversed(bands) if confidence >= band.floor), bands[0])
        tenths = round(10 * band.right / band.cases)
        if tenths == 10 and band.right < band.cases:
            often = "more than 9 times in 10"
        else:
            often = f"{tenths} time{'s' * (tenths != 1)} in 10"
        counts = f"{band.right:,} of {band.cases:,}"
        return f"Verdicts like this were right {often} {self.where} ({counts})."
