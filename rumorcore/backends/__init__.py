"""Devices, pretrained transformers, the sentence encoder and their caches."""
