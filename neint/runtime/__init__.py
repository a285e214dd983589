"""What any part of neint may need: hardware, processes, progress, errors and the cache."""
