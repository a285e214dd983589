"""What neint knows about names: how to store, find, pair, fill and learn them.

All of it works on text. It knows no engine and no subword.
"""
