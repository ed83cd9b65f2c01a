"""The long-running process: pollers, delivery and housekeeping."""
