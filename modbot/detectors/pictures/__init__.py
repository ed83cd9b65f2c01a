"""What a picture shows, once `files.pictures` has read it."""
