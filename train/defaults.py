"""Builds every default checkpoint, and measures them."""

from train import cascades, claims, explanations, stance

if __name__ == "__main__":
    for experiment in (stance, cascades, claims, explanations):
        experiment.main()
