"""Each run is computed once and stored under its key. Whatever is damaged is computed again."""
