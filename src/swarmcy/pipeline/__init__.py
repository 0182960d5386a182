"""The workflow's Python side: the config, the plan of jobs, the run cache, and a function for each job."""
