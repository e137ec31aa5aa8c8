"""What is saved on disk, and how what earlier releases saved is opened."""
