"""Features and layers that the four thread models share."""
