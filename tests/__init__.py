"""A package, or the `tests` that some dependencies install would be imported in its place."""
