"""Where matches and accounts come from: services, files and simulation."""
