"""The teacher's tool: the `pendule` command, the grader and the builder of the site."""
