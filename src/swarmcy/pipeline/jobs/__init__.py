"""A function for each job of `workflow/rules/`. Its arguments come from the command line, as text."""
