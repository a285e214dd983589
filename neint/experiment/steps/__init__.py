"""The functions that a comparison's steps run. Each imports its heavy libraries when it runs."""
