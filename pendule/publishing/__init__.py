"""Builds and serves the site, and lets nbval run its pages."""
