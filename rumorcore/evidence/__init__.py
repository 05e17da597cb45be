"""The library of past checks, and the other places that evidence comes from."""
