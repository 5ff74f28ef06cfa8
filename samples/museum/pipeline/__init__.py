"""Generates the museum's wings as glTF, and imports them into a space."""
