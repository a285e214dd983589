"""Runs the command line from a checkout: `python cli.py compare`."""

from neint.cli import main

if __name__ == "__main__":
    main()
