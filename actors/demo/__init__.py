"""`icode demo`: a throwaway profile with small repositories, a made-up past, and agents that follow scripts."""
