"""Invented data and stand-in servers for the tests."""
