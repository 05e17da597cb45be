"""The normalisation, cue words and linear stance head of checkpoint format 1.

Stored checkpoints were trained on exactly these, so a change here changes what they predict.
"""
