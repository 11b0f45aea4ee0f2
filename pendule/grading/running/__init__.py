"""Running a student's code in a confined process, as seen from outside it."""
