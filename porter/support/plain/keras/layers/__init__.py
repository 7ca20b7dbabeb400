"""What each built-in layer takes, and the weights that it makes. The arithmetic is elsewhere."""
