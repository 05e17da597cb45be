"""Many threads, grouped by the claim that they make."""
