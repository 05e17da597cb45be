"""How often verdicts were right on cases that took no part in training."""

from pydantic import Field

from rumorcore.models.checkpoints.calibration import Stored

FEWEST_CASES = 30
CONCLUSIVE_SHARE = 0.75
_SHARES = {1 / 20: "a twentieth", 1 / 10: "a tenth", 1 / 7: "a seventh", 1 / 5: "a fifth"}
_SHARES |= {1 / 4: "a quarter", 1 / 3: "a third", 2 / 5: "two fifths", 1 / 2: "half"}
_SHARES |= {2 / 3: "two thirds", 3 / 4: "three quarters", 9 / 10: "nine tenths"}


class Band(Stored):
    """Held-out verdicts of one label, from this confidence up to the next band's."""

    floor: float
    cases: int
    right: int


class WhenSure(Stored):
    """The conclusive trues and falses: how many there were, and how many were right."""

    cases: int
    right: int
    decidable: int
    """How many claims had evidence that decides them."""
    decided: int
    """How many of those got one."""

    @property
    def words(self) -> str:
        """Such as "right 19 times in 20 when sure, and sure of a third of the claims that…"."""
        out_of = 20 if self.right >= 0.95 * self.cases else 10
        times = min(out_of * self.right // self.cases, out_of - 1)
        share = min(_SHARES, key=lambda share: abs(share - self.decided / self.decidable))
        return (
            f"right {times} times in {out_of} when sure, and sure of {_SHARES[share]} of the "
            "claims that their evidence decides"
        )


class TrackRecord(Stored):
    where: str
    """What the cases were, to end "right 6 times in 10 …"."""
    when_sure: WhenSure | None = None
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
