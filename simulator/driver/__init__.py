"""The Python around the engine: rules, jobs, batches, the runner and saved results."""
