"""Networks, charts, reports and exports."""
