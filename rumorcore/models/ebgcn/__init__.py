"""EBGCN (Wei et al., 2021): graph convolutions over inferred edge weights."""
