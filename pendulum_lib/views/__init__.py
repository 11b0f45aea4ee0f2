"""The pictures of the models: one view a system, and the drawing of graphs."""
