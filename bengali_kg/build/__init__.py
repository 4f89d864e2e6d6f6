"""The steps that fill a warehouse. Each plans its artifacts, computes those that are missing, and publishes them."""
