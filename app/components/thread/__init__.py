"""The parts of a thread's page."""
