"""Many cases as tables, under the rules of `service.exports`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rumorcore.backends.transformer import Progress
from rumorcore.core import Case, Prediction
from rumorcore.core.errors import InputError
from rumorcore.core.prediction import Replies
from rumorcore.exports import table_paths
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.tables import Dataset, Listed, Result, Tables, tables_of
from rumorcore.ingest import Failure
from rumorcore.service.exports import public_case, public_findings
from rumorcore.stories.collection import Stories
from rumorcore.stories.finder import StoryFinder
from rumorcore.stories.story import Story
from rumorcore.stories.threads import case_list, threads_of
from rumorcore.verify.predictor import Predictor

# A failure's place and reason can quote the file.
_WITHHELD = Failure("", InputError("It could not be read. Pseudonyms leave out the reason."))


def tables(
    cases: Iterable[Case],
    predictions: Iterable[Prediction] | None = None,
    *,
    stories: Iterable[Story] = (),
    pseudonyms: bool = False,
) -> Tables:
    """Tidy DataFrames that join on `thread`, `post` and `account`. No model is run.

    Args:
        cases: As `rumorcore.read` returns them.
        predictions: One for each case, in order. They fill the verdicts, stances and bearings.
        stories: What `group_stories` gives for these cases. They fill the `story` columns.
        pseudonyms: Mask accounts, phone numbers and addresses, and leave out your own columns.

    Returns:
        `.threads`, `.posts`, `.accounts`, `.edges` and `.passages`, with a `.dictionary` of their
        columns and the versions in `.about`.
    """
    cases = case_list(cases)
    results: list[Result] = [None] * len(cases)
    if predictions is not None:
        results = [predictions] if isinstance(predictions, Prediction) else list(predictions)
        if len(results) != len(cases) or not all(map(_is_prediction_of, results, cases)):
            raise InputError(
                "Give one prediction for each case, in the same order, as Predictor.predict does."
            )
    return tables_in(dataset(cases, results, stories, Pseudonyms(cases) if pseudonyms else None))


def dataset(
    cases: Sequence[Case],
    results: Sequence[Result] | None = None,
    stories: Iterable[Story] = (),
    mask: Pseudonyms | None = None,
) -> Dataset:
    """Many cases as they are exported. `mask` is made from these same cases."""
    stories = Stories(stories)
    threads, results = threads_of(cases), results or [None] * len(cases)
    if not {name for story in stories for name in story.threads} <= {own.name for own in threads}:
        raise InputError("These stories are of other cases. Give group_stories the same cases.")
    results = [
        public_findings(case, own) if isinstance(own, Prediction) else own
        for case, own in zip(cases, results, strict=True)
    ]
    if mask is None:
        return Dataset(threads, results, stories)
    results = [
        mask.prediction(own, at) if isinstance(own, Prediction) else own and _WITHHELD
        for at, own in enumerate(results)
    ]
    return Dataset(mask.threads, results, Stories(map(mask.story, stories)), mask)


def listed(data: Dataset, names: Sequence[str], wanted: Iterable[str | Result]) -> list[Listed]:
    """Some threads, by their real `names`, and the failures of items that never became one."""
    story_of = {name: story for story in data.stories for name in story.threads}
    rows: dict[str, Listed] = {
        name: (thread, result, story_of.get(thread.name))
        for name, thread, result in zip(names, data.threads, data.results, strict=True)
    }
    return [
        rows[own] if isinstance(own, str) else (None, _WITHHELD if data.mask else own, None)
        for own in wanted
    ]


def tables_in(
    data: Dataset, predictor: Predictor | None = None, settings: Mapping[str, object] | None = None
) -> Tables:
    """`predictor` and `settings` are what made the results, for the table `about`."""
    settings = dict(settings or {})
    if predictor:
        (settings["stance reader"],) = predictor.versions([predictor.stance_reader]).values()
    threads = [replace(own, case=public_case(own.case)) for own in data.threads]
    return tables_of(replace(data, threads=threads), settings)


def stories_of(
    cases: Sequence[Case], results: Sequence[Result], predictor: Predictor, progress: Progress
) -> Sequence[Story]:
    """Without reading again the replies that the predictions have read."""
    finder = StoryFinder(cases, predictor)
    for thread, result in zip(finder.threads, results, strict=True):
        if isinstance(result, Prediction) and thread.replies:
            finder.stances.replies[thread.name] = Replies.model_validate(dict(result))
    return finder.stories(progress=progress)


def table_files(made: Tables, out: Path, style: str) -> dict[Path, bytes]:
    contents = {"threads": made.xlsx()} if style == "xlsx" else made.files(style)
    return {path: contents[name] for name, path in table_paths(out, style).items()}


def _is_prediction_of(result: Result, case: Case) -> bool:
    if not isinstance(result, Prediction) or (result.kind, result.id) != (case.kind, case.id):
        return False
    replies = {post.id for post in getattr(case, "posts", ())[1:] if not post.missing}
    return set(result.stances or ()) == replies
