"""The reply tree, the user graph and GET's word graph."""

from rumorcore.viz.networks.accounts import ties_of, user_graph
from rumorcore.viz.networks.marks import heaviest
from rumorcore.viz.networks.replies import reply_tree
from rumorcore.viz.networks.words import word_graph

__all__ = ["heaviest", "reply_tree", "ties_of", "user_graph", "word_graph"]
