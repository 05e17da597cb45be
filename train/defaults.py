"""Builds every default checkpoint, and measures them."""

from train import cascades, claims, dispute, explanations
from train.evidence_reader import build as evidence_reader
from train.stance_reader import build as stance_reader

if __name__ == "__main__":
    for experiment in (stance_reader, dispute, cascades, claims, evidence_reader, explanations):
        experiment.main()
