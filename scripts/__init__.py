"""Scripts that write the manual's tables and charts. Run one with `python -m scripts.NAME`."""
