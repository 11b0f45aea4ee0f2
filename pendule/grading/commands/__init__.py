"""`pendule assign` and `pendule grade`, which put the other subpackages to work."""
