"""From a copy to its verdicts: lay it over the assignment, and run the tests on it."""
