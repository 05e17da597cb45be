"""Saved cases: one SQLite file, or the same database in memory."""

from rumorcore.desk.database import DeskError
from rumorcore.desk.items import Collection, Item
from rumorcore.desk.store import ConflictError, Desk, Listing, Saved

__all__ = ["Collection", "ConflictError", "Desk", "DeskError", "Item", "Listing", "Saved"]
