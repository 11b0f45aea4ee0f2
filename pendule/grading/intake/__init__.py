"""What comes in: archives of hand-ins, the copies in them, class lists and names."""
