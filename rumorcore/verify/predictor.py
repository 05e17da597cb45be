"""`Predictor`, which loads models and gives verdicts and explanations."""

import copy
import hashlib
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, overload

from cachetools import LRUCache

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import Cache
from rumorcore.backends.devices import choose_device
from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Cascade, Case, Claim, Prediction
from rumorcore.core.errors import InputError
from rumorcore.core.prediction import PassageFinding, Replies
from rumorcore.core.settings import load_settings
from rumorcore.core.text.language import identifier
from rumorcore.models.checkpoints.locate import default_ensembles, default_names
from rumorcore.models.checkpoints.model_cache import LoadedModel, ModelCache
from rumorcore.models.checkpoints.store import STANCE_READER
from rumorcore.models.evidence.language_model import LanguageModelReader
from rumorcore.models.evidence.protocol import PassageReader
from rumorcore.models.stance.reading import StanceReading
from rumorcore.models.table import NETWORKS
from rumorcore.verify.claims.attention import ExcerptAttention, explain_claim
from rumorcore.verify.claims.ensemble import ClaimEnsemble
from rumorcore.verify.claims.readers import BUILT_IN, reader_of
from rumorcore.verify.claims.several import predict_in_parts
from rumorcore.verify.threads import explanation, timeline
from rumorcore.verify.threads.ensemble import ThreadEnsemble, read_replies
from rumorcore.verify.threads.influence import VIEW, Influence, measure
from rumorcore.verify.threads.replies import ReplyReader, replies_of
from rumorcore.verify.threads.what_if import Edit, WhatIf, edited

_INFLUENCES_KEPT = 16
ModelName = str | os.PathLike[str]


class Predictor:
    """Verdicts on cascades and claims. One predictor may serve many threads at once.

    Args:
        models: Defaults' names, checkpoints' folders or Hub ids: one, or several. By default,
            every default that reads the case. A stance reader among them replaces the default one.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        nli_model: Another inference model, as a Hub id or a folder. Its own three outputs then
            stand in for the trained `nli`.
        reader: The address of an OpenAI-compatible server. Each claim and passage is sent to it,
            and its language model gives the verdict. A key is read from RUMORCORE_READER_KEY.
        reader_model: That model's name on the server.
        cache: Where the transformers' outputs are kept. By default, in bounded memory.
    """

    def __init__(
        self,
        models: ModelName | Sequence[ModelName] | None = None,
        *,
        device: str = "auto",
        nli_model: str | None = None,
        reader: str | None = None,
        reader_model: str | None = None,
        cache: Cache | None = None,
    ) -> None:
        self._inference_model = Pretrained.named(nli_model) if nli_model else None
        self._cache = ModelCache(choose_device(device), cache)
        self._influences: LRUCache[Any, Influence] = LRUCache(_INFLUENCES_KEPT)
        self._lock = threading.Lock()
        self.stance_reader = STANCE_READER
        self.language_models: dict[str, LanguageModelReader] = {}
        if reader or reader_model:
            settings = load_settings(reader=reader, reader_model=reader_model)
            remote = LanguageModelReader(settings, reader_of(self.member(BUILT_IN)))
            self.language_models[remote.version] = remote
        self._choose(models)

    def using(self, models: ModelName | Sequence[ModelName] | None) -> "Predictor":
        """A predictor with other models, which shares whatever this one has loaded or encoded.

        Args:
            models: As `Predictor` takes them.
        """
        other = copy.copy(self)
        for name in ("_cascades", "_claims", "_reply_reader"):
            other.__dict__.pop(name, None)
        other._choose(models, with_language_model=not models)
        return other

    def models_for(self, kind: str) -> list[str]:
        """The names of the chosen models that read a "cascade" or a "claim"."""
        return [name for name in self.models if self._reads(name) == kind]

    def labels_for(self, kind: str) -> list[str]:
        """The classes of those models, each once."""
        labels = (label for member in self._members(kind) for label in member.checkpoint.labels)
        return list(dict.fromkeys(labels))

    @overload
    def predict(
        self, cases: Case, progress: Progress | None = None, *, split: bool = True
    ) -> Prediction: ...

    @overload
    def predict(
        self, cases: Iterable[Case], progress: Progress | None = None, *, split: bool = True
    ) -> list[Prediction]: ...

    def predict(
        self, cases: Case | Iterable[Case], progress: Progress | None = None, *, split: bool = True
    ) -> Prediction | list[Prediction]:
        """One prediction for a case, or a list for several.

        Args:
            cases: A cascade or a claim, or several of either kind.
            progress: Called with (done, total) while texts are read.
            split: Whether a claim of several sentences gets a verdict on each checkable one, in
                `parts`. Turn it off for claims that you have already split.
        """
        if isinstance(cases, Cascade | Claim):
            return self.predict([cases], progress, split=split)[0]
        cases = list(cases)
        cascades = [case for case in cases if isinstance(case, Cascade)]
        claims = [case for case in cases if isinstance(case, Claim)]
        if len(cascades) + len(claims) < len(cases):
            raise InputError(
                "Give a Cascade, a Claim or a list of them, as rumorcore.read returns."
            )
        for claim in claims:
            claim.check_complete()
        judge = predict_in_parts if split else ClaimEnsemble.predict
        found = {
            "cascade": iter(self._predict_cascades(cascades, progress) if cascades else ()),
            "claim": iter(judge(self._claims, claims, progress) if claims else ()),
        }
        digests = {
            kind: {name: self._digest(name) for name in self.models_for(kind)} for kind in found
        }
        return [
            next(found[case.kind]).model_copy(update={"versions": digests[case.kind]})
            for case in cases
        ]

    def read_replies(
        self, cascades: Iterable[Cascade], progress: Progress | None = None
    ) -> list[Replies]:
        """Each thread's stances and dispute, as `predict` gives them, with no verdict.

        Args:
            cascades: The threads to read.
            progress: Called with (done, total) while texts are read.
        """
        return read_replies(self._reply_reader, list(cascades), progress)

    def read_passages(self, claim: Claim) -> Iterator[PassageFinding]:
        """Each passage's bearing as soon as it is read. `predict` then reads nothing again.

        Args:
            claim: A claim with evidence.
        """
        claim.check_complete()
        return self._claims.read_passages(claim)

    def replies_as_read(self, cascade: Cascade) -> Iterator[Replies]:
        """A thread's stances as they come: a quick reading of all, then ever better ones.

        The last is the one that `predict` gives, which then reads nothing again.

        Args:
            cascade: The thread to read.
        """
        for probabilities in self._reply_reader.read_in_steps(cascade):
            yield replies_of(cascade, probabilities, default_ensembles().dispute)

    def explain(
        self, cascade: Cascade, model: str, influence: bool = True
    ) -> dict[str, explanation.Weighting]:
        """The weights that one model can show on a cascade, by view.

        Args:
            cascade: The thread to explain.
            model: A thread model's name, folder or Hub id.
            influence: Whether the first view is "influence": how far the model's verdict moves
                without each reply. It takes a second or two. The model's own weights follow.
        """
        views = explanation.explain_cascade(self._reader(model, cascade), cascade)
        if not influence:
            return views
        measured = (self if model in self.models else self.using(model)).influence(cascade)
        return {VIEW.key: measured.weighting(model)} | views

    def most_telling(self, cascade: Cascade) -> str:
        """Of the chosen models, the one with most weights to show."""
        self.check_reads(cascade.kind)
        return max(self._members(cascade.kind), key=lambda own: len(own.network.shows)).name

    def attention(self, claim: Claim, model: str = "get") -> list[ExcerptAttention]:
        """Where one model looked in a claim's evidence.

        Args:
            claim: A claim with evidence.
            model: The name, folder or Hub id of a claim model that has attention.
        """
        return explain_claim(self._reader(model, claim), claim)

    def influence(self, cascade: Cascade, progress: Progress | None = None) -> Influence:
        """Posts and branches, by how far the verdict moves when they are removed.

        Args:
            cascade: The thread whose posts are removed in turn.
            progress: Called with (done, total) as the work goes on.
        """
        key = (*self.models_for("cascade"), hashlib.sha256(cascade.to_json().encode()).digest())
        with self._lock:
            found = self._influences.get(key)
        if found is None:
            found = measure(self._cascades, cascade, progress)
            with self._lock:
                self._influences[key] = found
        return found

    def timeline(self, cascade: Cascade, moments: int = 24) -> timeline.Timeline:
        """Each model's probabilities as the replies arrive.

        Args:
            cascade: The thread to replay.
            moments: The most points in time at which to predict.
        """
        return timeline.replay(self._cascades, cascade, moments)

    def what_if(self, cascade: Cascade, *edits: Edit) -> WhatIf:
        """The verdicts before and after some edits.

        Args:
            cascade: The thread as it is. It is not changed.
            edits: Any of `RemovePost`, `RemoveBranch`, `RemoveAccount` and `AddReply`, in order.
        """
        changed = edited(cascade, edits)
        return WhatIf(changed, *self._cascades.predict([cascade, changed]))

    def warm_up(self) -> None:
        """Load now what the first prediction would."""
        identifier()
        for member in self._members("cascade"):
            if member.checkpoint.config.recipe["features"]["text"] == "embedding":
                member.encoder.load()
        if self.models_for("cascade"):
            self._reply_reader.load()
        if self.models_for("claim"):
            self._claims.load()

    @property
    def bases(self) -> Bases:
        """Its pretrained transformers, for other work to share."""
        return self._cache.bases

    def member(self, name: str) -> LoadedModel:
        """A language model has no checkpoint, so this gives the reader that stands in for it."""
        return self._cache.member(BUILT_IN if name in self.language_models else name)

    def check_reads(self, kind: str) -> None:
        if not self.models_for(kind):
            raise InputError(
                f"This is a {kind}, which {' and '.join(self.models)} cannot read. Choose a model "
                f"that reads {kind}s, or none for the defaults."
            )

    def versions(self, names: Iterable[str]) -> dict[str, str]:
        """What exactly each of these models is, for the record."""
        return {name: self._version(name) for name in names}

    def _digest(self, name: str) -> str:
        """Or, for a model that has no checkpoint, its own name."""
        reader = self._passage_reader(name)
        return reader.version if reader else self.member(name).checkpoint.digest

    def _passage_reader(self, name: str) -> PassageReader | None:
        if (member := self.member(name)).network.gives != "bearings":
            return None
        return self.language_models.get(name) or reader_of(member, self._inference_model)

    def _version(self, name: str) -> str:
        digest, member = self._digest(name), self.member(name)
        is_trained = digest == member.checkpoint.digest
        return f"{member.network.title}, {digest[:12]}" if is_trained else digest

    def _choose(
        self, models: ModelName | Sequence[ModelName] | None, with_language_model: bool = True
    ) -> None:
        given = [models] if isinstance(models, str | os.PathLike) else models or ()
        names = list(dict.fromkeys(os.fspath(name) for name in given))
        # Loading each here makes a wrong name fail now, not at the first prediction.
        readers = [name for name in names if self.member(name).network.gives == "stances"]
        if len(readers) > 1:
            raise InputError(f"{' and '.join(readers)} each read stances. Choose one.")
        self.stance_reader = readers[0] if readers else self.stance_reader
        chosen = [name for name in names if name not in readers] or _default_models()
        first = self.language_models if with_language_model else ()
        self.models = list(dict.fromkeys([*first, *chosen]))

    def _reads(self, name: str) -> str:
        return self.member(name).network.reads

    def _members(self, kind: str) -> list[LoadedModel]:
        return [self.member(name) for name in self.models_for(kind)]

    def _reader(self, name: str, case: Case) -> LoadedModel:
        self.using(name).check_reads(case.kind)
        if self.member(name).network.gives == "bearings":
            raise InputError(f"'{name}' shows no weights: see a prediction's `passages`.")
        return self.member(name)

    @cached_property
    def _cascades(self) -> ThreadEnsemble:
        self.check_reads("cascade")
        return ThreadEnsemble(self._members("cascade"), self._reply_reader)

    @cached_property
    def _reply_reader(self) -> ReplyReader:
        return StanceReading.of(self.member(self.stance_reader))

    @cached_property
    def _claims(self) -> ClaimEnsemble:
        self.check_reads("claim")
        names = self.models_for("claim")
        readers = {name: reader for name in names if (reader := self._passage_reader(name))}
        return ClaimEnsemble(readers, [self.member(name) for name in names if name not in readers])

    def _predict_cascades(
        self, cascades: list[Cascade], progress: Progress | None
    ) -> list[Prediction]:
        predictions = self._cascades.predict(cascades, progress)
        claims = {at: claim for at, case in enumerate(cascades) if (claim := case.as_claim())}
        if claims:
            checker = self if self.models_for("claim") else self.using(None)
            for at, check in zip(claims, checker.predict(claims.values(), progress), strict=True):
                predictions[at] = predictions[at].model_copy(update={"claim": check})
        return predictions


def _default_models() -> list[str]:
    names = [name for name in default_names() if NETWORKS[name].gives != "stances"]
    ensemble = default_ensembles().cascade
    if ensemble is None:
        return names
    return [*ensemble.members, *(name for name in names if NETWORKS[name].reads == "claim")]
