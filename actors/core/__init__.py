"""Puts the subjects together and decides who may ask for what."""
