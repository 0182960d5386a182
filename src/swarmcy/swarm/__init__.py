"""The swarm model: its settings, the compiled step and breeding, and a saved run."""
