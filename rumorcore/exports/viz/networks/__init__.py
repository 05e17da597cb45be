"""The reply tree, the user graph and GET's word graph."""

from rumorcore.exports.viz.networks.accounts import ties_of, user_graph
from rumorcore.exports.viz.networks.marks import heaviest
from rumorcore.exports.viz.networks.replies import reply_tree
from rumorcore.exports.viz.networks.words import word_graph

__all__ = ["heaviest", "reply_tree", "ties_of", "user_graph", "word_graph"]
