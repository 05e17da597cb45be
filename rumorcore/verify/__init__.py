"""Verdicts on claims and threads, one at a time or in batches."""
