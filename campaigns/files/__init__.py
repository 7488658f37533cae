"""Files that people write, read into the engine's records with every fault named."""
