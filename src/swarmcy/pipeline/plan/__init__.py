"""What the Snakefile asks: which files to make, and what each job needs. Nothing here imports NumPy."""
