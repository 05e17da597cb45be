"""What the models say about a case."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Basis = Literal["reading", "joined", "rating", "date", "review"]
Bearing = Literal["supports", "refutes", "neither"]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Notice(Result):
    """A reason for caution. Codes are stable; messages may be reworded."""

    code: str
    message: str


class ModelVerdict(Result):
    label: str
    probabilities: dict[str, float]


class PassageFinding(Result):
    """How one piece of evidence bears on the claim."""

    index: int
    """Its place in the claim's `evidence`."""
    bearing: Bearing
    probabilities: dict[str, float]
    sentence: str
    """The sentence that decides the bearing or, for "neither", the closest to the claim."""
    only_reports: bool = False
    """It repeats the claim as something said, and neither supports nor refutes it."""
    basis: Basis = "reading"
    """Where the bearing comes from: the passage read alone; read with the others, where none
    decides alone; its published rating; its date, for a claim about now; or the reviewer."""
    reasons: str | None = None
    """A language model's own sentence on why."""


class Dispute(Result):
    """How many of the accounts that replied deny the source."""

    disputed: bool
    deniers: int
    """Accounts with at least one denial. A reply with no author counts as one account."""
    repliers: int
    headline: str
    """In words, such as "Disputed: 4 accounts deny it"."""
    record: str
    """How threads like this one turned out, in words."""
    measured: bool = True
    """False in a language where the rule is unmeasured. Only reviewed denials then count."""


class Replies(Result):
    """What a thread's replies say of its source. A thread's `Prediction` has the same fields."""

    stances: dict[str, str]
    """By reply id: "support", "deny", "query" or "comment"."""
    stance_probabilities: dict[str, float]
    """By reply id: the probability of that stance, or 1 where the case's review gives it."""
    corrected_stances: dict[str, str]
    """For each reply whose stance the case's review changed: the model's own reading."""
    dispute: Dispute


class Prediction(Result):
    """A verdict, each model's own, and how far to trust them."""

    version: int = 1
    id: str | None = None
    kind: Literal["cascade", "claim"]
    label: str
    conclusive: bool
    probabilities: dict[str, float]
    models: dict[str, ModelVerdict]
    calibrated: bool
    headline: str
    """The verdict in words, such as "Leans false"."""
    record: str
    """How often verdicts like this one were right, in words."""
    warnings: list[Notice] = Field(default_factory=list)
    stances: dict[str, str] | None = None
    stance_probabilities: dict[str, float] | None = None
    corrected_stances: dict[str, str] | None = None
    dispute: Dispute | None = None
    """This and the three before it are a thread's `Replies`."""
    passages: list[PassageFinding] | None = None
    claim: "Prediction | None" = None
    parts: "dict[str, Prediction] | None" = None
    """For a post that makes several claims: the verdict on each, by its wording."""
    abstains: bool = False
    """The headline declines to name a label. `label` and `probabilities` are still filled."""
    lean: str | None = None
    """Where a thread's headline declines: which way the models lean, in words."""
    disputed: bool | None = None
    """For a thread: enough repliers deny the source."""
    corrected: bool = False
    """It follows corrections in the case's review, so no measured record applies to them."""
    versions: dict[str, str] = Field(default_factory=dict)
    """Each model's digest."""

    @property
    def confidence(self) -> float:
        return self.probabilities[self.label]

    @property
    def verdict(self) -> str:
        """`label`, or "cannot tell" where the headline declines to name one."""
        return "cannot tell" if self.abstains else self.label

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)
