"""A thread's verdict, and the reasons for it."""
