"""Induced clusters to gold senses."""
