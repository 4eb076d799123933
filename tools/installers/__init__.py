"""Lays CPython and iCode into one folder that runs from anywhere, and wraps that as an installer."""
