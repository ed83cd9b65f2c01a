"""The config file: its keys, how it is read, and the example that documents it."""
