"""Published corpora, as labelled cascades and claims."""

from rumorcore.corpora.catalog import CORPORA, load_corpus
from rumorcore.corpora.corpus import Corpus

__all__ = ["CORPORA", "Corpus", "load_corpus"]
