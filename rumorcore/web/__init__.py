"""The one HTTP client, with its guards."""
