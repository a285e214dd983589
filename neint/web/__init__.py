"""The servers of `neint serve` and `neint review`."""
