"""What users take away: reports, tables and graphs."""
