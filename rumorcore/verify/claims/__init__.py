"""A claim's verdict, and how each passage bears on it."""
