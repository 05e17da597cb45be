"""Spreadsheets and other tables of posts, claims and labels."""
