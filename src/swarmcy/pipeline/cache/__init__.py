"""The store of runs: their keys, how they are fetched, and their upkeep."""
