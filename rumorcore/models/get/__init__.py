"""GET (Xu et al., 2022): graph networks over the words of a claim and its evidence."""
