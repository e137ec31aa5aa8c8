"""Scripts that measure what the manual reports. Run one with `python -m benchmarks.NAME`."""
