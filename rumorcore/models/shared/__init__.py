"""Base classes and layers that several models use."""
