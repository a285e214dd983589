"""Reading and writing users' files, one file a format."""
