"""Many cases: streams, resuming and Dask."""
