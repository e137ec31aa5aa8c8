"""Games with a person in them. Nothing here draws a screen."""
