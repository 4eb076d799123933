"""A target over one stdio pipe: both ends, the launchers, and the installation on the guest."""
