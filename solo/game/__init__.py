"""The game loop, which the terminal and the page share."""
