"""The teacher's side of an assignment: its source, its student version, and their versions."""
