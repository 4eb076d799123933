"""What iCode's processes say to each other, and how they find each other."""

VERSION = "0.1.0"
