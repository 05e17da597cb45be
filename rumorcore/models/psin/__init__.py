"""PSIN (Min et al., 2022): attention over posts, their authors, and the links between them."""
