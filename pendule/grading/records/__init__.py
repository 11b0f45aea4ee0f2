"""What is remembered of a class: its students, their hand-ins and their marks."""
