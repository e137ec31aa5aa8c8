"""All that computes. It reads no request, and prints no result."""
