"""What the app remembers about a visitor."""
