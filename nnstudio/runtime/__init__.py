"""The simulation thread and background jobs: commands in, snapshots out."""
