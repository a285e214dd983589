"""Trained models: their folders, and translating with them."""
