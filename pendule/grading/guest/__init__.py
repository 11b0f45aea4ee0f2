"""What runs inside a student's process. It imports nothing of ours from outside this folder."""
