"""One visitor's many cases, predicted a few at a time."""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from components.frame import progress
from components.intake import Intake

from rumorcore.readers import Failure
from rumorcore.schema import Prediction

if TYPE_CHECKING:
    from rumorcore.batch.streams import Outcome
    from rumorcore.predictor import Predictor


@dataclass(eq=False)
class Workload:
    intake: Intake
    _predictor: "Predictor | None" = None
    _outcomes: list["Outcome"] = field(default_factory=list)

    def outcomes(self, predictor: "Predictor") -> list["Outcome"]:
        """A click that interrupts the run loses nothing: the next one goes on from there."""
        from rumorcore.batch.streams import predict_stream

        if predictor is not self._predictor:
            self._predictor, self._outcomes = predictor, []
        items, done = self.intake.items, self._outcomes
        if len(done) < len(items):
            with progress("Predicting") as shown:
                for outcome in predict_stream(predictor, items[len(done) :]):
                    done.append(outcome)
                    shown(len(done), len(items))
        return done


def json_line(result: Prediction | Failure) -> str:
    if isinstance(result, Failure):
        return json.dumps({"id": result.place, "error": str(result.error)}) + "\n"
    return result.to_json() + "\n"
