"""Builds every default checkpoint, and measures them."""

from train import cascades, claims, dispute, explanations
from train.stance_reader import build as stance_reader

if __name__ == "__main__":
    for experiment in (stance_reader, dispute, cascades, claims, explanations):
        experiment.main()
