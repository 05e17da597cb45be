"""RvNN (Ma et al., 2018): a recursive network over the reply tree."""
