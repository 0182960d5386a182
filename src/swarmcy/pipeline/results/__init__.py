"""What the jobs have written, read back and put into words."""
