"""The pages that neint serves."""
