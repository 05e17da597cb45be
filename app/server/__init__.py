"""The web server around the pages: who may reach them, and what happens at the start."""
