"""Each package here is one benchmark of `tools/bench`. The modules beside them are what they share."""
