"""All reading of users' files, and the demo corpus."""
