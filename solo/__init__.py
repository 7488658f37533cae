"""What the player touches: the command line, the game loop, reports and the arena."""
