import json

import pytest

from rumorcore.core.errors import InputError
from rumorcore.training.corpora import load_corpus
from rumorcore.training.corpora.corpus import VALIDATION_FOLD, event_folds
from rumorcore.training.corpora.rumoureval import load_stances
from tests.support import exports
from tests.support.cases import parents_of
from tests.support.exports import TWEET_IDS


def write(folder, files):
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(value if isinstance(value, str) else json.dumps(value))


def test_pheme_takes_labels_from_annotations_and_follows_from_their_own_release(tmp_path):
    event = "all-rnr-annotated-threads/storm-all-rnr-threads"
    files = exports.thread_folder(f"{event}/rumours/1/")
    files[f"{event}/rumours/1/annotation.json"] = {"misinformation": 0, "true": "1"}
    files[f"{event}/rumours/1/reactions/._0.json"] = "not JSON"
    files[f"{event}/non-rumours/2/source-tweets/2.json"] = exports.tweet_v1(0, id_str="2")
    graph = f"pheme-rumour-scheme-dataset/threads/en/storm/{TWEET_IDS[0]}/who-follows-whom.dat"
    write(tmp_path, files | {graph: "1\t0\n1\t99\n"})
    found = [(c.label, c.event, c.size, c.follows) for c in load_corpus("pheme", tmp_path).cases]
    assert found == [("non-rumor", "storm", 1, []), ("true", "storm", 3, [("1", "0")])]


def test_rumoureval_gives_the_stances_of_replies_only(tmp_path):
    key = {"subtaskaenglish": dict(zip(TWEET_IDS, ("support", "query", "deny"), strict=True))}
    keys = {"train-key.json": key, "dev-key.json": {"subtaskaenglish": {}}}
    write(tmp_path, exports.thread_folder("twitter-english/storm/1/") | keys)
    assert load_stances(tmp_path).stances == {TWEET_IDS[1]: "query", TWEET_IDS[2]: "deny"}


def test_snopes_keeps_the_papers_folds(tmp_path):
    row = {"claim_text": "bridge fell", "cred_label": False, "evidences": [[1, "no", "a.example"]]}
    files = {f"Snopes/json/5fold/test_{fold}.json": {f"c{fold}": row} for fold in range(5)}
    write(tmp_path, files | {"Snopes/json/dev.json": {"dev": row}})
    corpus = load_corpus("snopes", tmp_path)
    assert corpus.folds == {"dev": VALIDATION_FOLD} | {f"c{fold}": fold for fold in range(5)}
    assert (corpus.cases[0].label, corpus.cases[0].evidence[0].publisher) == ("false", "a.example")


@pytest.mark.parametrize("place", ["twitter1516-bow/Twitter16", "Rumor_RvNN/resource"])
def test_word_counts_load_from_a_file_that_may_hold_both_corpora(tmp_path, place):
    trees = "7\t2\t1\t0\t0\t5:2 9:1\n7\tNone\t2\t0\t0\t4999:1\n8\tNone\t1\t0\t0\t1:1\n"
    folds = f"{place.split('/')[0]}/nfold/RNNtestSet_Twitter16"
    files = {f"{folds}{fold}_tree.txt": "7\n6\n" * (fold == 3) for fold in range(5)}
    files[f"{place}/Twitter16_label_All.txt"] = "news\tstorm\t7\n"
    write(tmp_path, files | {f"{place}/data.TD_RvNN.vol_5000.txt": trees})
    corpus = load_corpus("twitter16", tmp_path)
    (cascade,) = corpus.cases
    assert (cascade.label, corpus.folds) == ("non-rumor", {"7": 3})
    assert parents_of(cascade) == {"2": None, "1": "2"}
    assert cascade.posts[1].text.split() == ["w5", "w5", "w9"]


def test_an_absent_corpus_says_how_to_get_it(tmp_path):
    with pytest.raises(InputError, match="rumorcore download pheme"):
        load_corpus("pheme", tmp_path)


def test_the_event_folds_ship_whole():
    assert (len(event_folds()), set(event_folds().values())) == (282, set(range(5)))
