"""Logistic regression on sentence embeddings, to compare the networks with."""
