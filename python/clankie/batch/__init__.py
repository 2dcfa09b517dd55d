"""Many runs: plans, the processes and clusters that play them, and their results."""
