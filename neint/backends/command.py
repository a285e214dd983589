"""`cmd:COMMAND`: a program that reads lines and writes lines, in UTF-8. The shell runs it."""

import shlex
import subprocess
from contextlib import suppress
from pathlib import Path

from neint.backends.base import Backend, Options
from neint.runtime.errors import RunError, UserError
from neint.text.splitting import ends_a_sentence

_NOT_FOUND = 127
"""The shell's status for a program that is not there."""
_LINES_OF_AN_ERROR = 5


class Command(Backend):
    def __init__(self, argument: str, options: Options) -> None:
        super().__init__(argument, options)
        if not argument:
            raise UserError("Name a command, as in 'cmd:apertium -u eng-spa'.")
        self.identity = f"{self.identity} {_files_in(argument)}"
        self._keeps_blank_lines = True

    def translate(self, lines: list[str]) -> list[str]:
        """Apertium, for one, reads on past a line's end, and moves words from line to line.

        So a blank line follows each that ends no sentence, unless the program mishandles those.
        """
        spaced: list[str] = []
        for line in lines:
            spaced += ["", line] if spaced and not ends_a_sentence(spaced[-1]) else [line]
        if self._keeps_blank_lines and spaced != lines:
            with suppress(RunError):
                outputs = self._run(spaced)
                return [output for line, output in zip(spaced, outputs, strict=True) if line]
            self._keeps_blank_lines = False
        return self._run(lines)

    def _run(self, lines: list[str]) -> list[str]:
        text = "".join(f"{line}\n" for line in lines)
        done = subprocess.run(self.argument, shell=True, input=text.encode(), capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()[-_LINES_OF_AN_ERROR:]
            error = UserError if done.returncode == _NOT_FOUND else RunError
            raise error("\n".join([f"The command ended with status {done.returncode}.", *said]))
        try:
            outputs = [line.decode("utf-8-sig") for line in done.stdout.splitlines()]
        except UnicodeDecodeError as error:
            raise RunError("The command's output is not UTF-8.") from error
        if len(outputs) != len(lines):
            raise RunError(
                f"The command wrote {len(outputs):,} lines for {len(lines):,}. It has to write one "
                "for each, and its messages to standard error."
            )
        return outputs


def _files_in(command: str) -> list[tuple[int, int]]:
    """The size and time of each script or model that the command names, so that an edit shows."""
    found = []
    with suppress(ValueError):  # the shell will name an open quote
        for word in shlex.split(command):
            if word.startswith(">") or word.endswith(">") or word == "tee":
                break  # what follows is written, and changes with each run
            with suppress(OSError):
                if Path(word).is_file():
                    status = Path(word).stat()
                    found.append((status.st_size, status.st_mtime_ns))
    return found
