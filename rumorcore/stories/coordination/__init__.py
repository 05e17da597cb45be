"""Groups of accounts that repeatedly share the same things at the same moments. Needs no model."""

WINDOW = 60.0
