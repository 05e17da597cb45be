"""Networks, charts and HTML templates, shared by the app and the report."""
