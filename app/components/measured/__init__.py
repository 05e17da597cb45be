"""The tabs of the page on the models and their measured scores."""
