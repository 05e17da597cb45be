"""Published corpora, as labelled cascades and claims."""

from rumorcore.training.corpora.catalog import CORPORA, load_corpus
from rumorcore.training.corpora.corpus import Corpus

__all__ = ["CORPORA", "Corpus", "load_corpus"]
