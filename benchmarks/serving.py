"""`neint serve` beside the Python call: many clients, a lone one, and a long run.

The clients are in this process, on the same cores as the server. Each request is one line.

Usage: python benchmarks/serving.py MODEL SOURCE [REQUESTS]
"""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from statistics import median

import psutil

import neint
from neint.files.lines import load_lines

CLIENTS = 32
LINES_TO_TIME = 4000
LONE_REQUESTS = 300
REQUESTS = 50_000


async def client(port: int, target: str, lines: Iterator[str]) -> list[tuple[str, str, float]]:
    """Each line, its translation and its seconds. HTTP by hand leaves the cores to the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    answers = []
    for line in lines:
        body, started = json.dumps({"q": line, "target": target}).encode(), time.perf_counter()
        writer.write(
            b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
            % (len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        (length,) = re.findall(rb"content-length: (\d+)", head)
        reply = json.loads(await reader.readexactly(int(length)))
        answers.append((line, reply.get("translatedText"), time.perf_counter() - started))
    writer.close()
    return answers


def ask(port: int, target: str, lines: Sequence[str], clients: int) -> list[tuple[str, str, float]]:
    async def together() -> list[list[tuple[str, str, float]]]:
        waiting = iter(lines)
        return await asyncio.gather(*(client(port, target, waiting) for _ in range(clients)))

    return [answer for answers in asyncio.run(together()) for answer in answers]


def main(model: str, source: str, requests: str = str(REQUESTS)) -> None:
    distinct, translator = load_lines(source), neint.Translator(model)
    lines, target = list(islice(cycle(distinct), LINES_TO_TIME)), translator.pair.target.tag
    alone, seconds = {}, []
    for line in distinct:
        started = time.perf_counter()
        (alone[line],) = translator.translate([line])
        seconds.append(time.perf_counter() - started)
    started = time.perf_counter()
    translator.translate(lines)
    print(f"One batch: {len(lines) / (time.perf_counter() - started):,.0f} lines a second")

    command = [sys.executable, "-c", "from neint.cli import main; main()", "serve", model]
    with subprocess.Popen([*command, "--port=0"], stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        port = int(server.stderr.readline().rpartition(":")[2])
        ask(port, target, lines, CLIENTS)
        started = time.perf_counter()
        ask(port, target, lines, CLIENTS)
        print(f"{CLIENTS} clients: {len(lines) / (time.perf_counter() - started):,.0f}")
        served = [spent for _, _, spent in ask(port, target, distinct[:LONE_REQUESTS], 1)]
        here, there = (1000 * median(one[:LONE_REQUESTS]) for one in (seconds, served))
        print(f"A lone line: {here:.1f} ms in Python, and {there:.1f} ms served")

        before = psutil.Process(server.pid).memory_info().rss
        answers = ask(port, target, list(islice(cycle(distinct), int(requests))), CLIENTS)
        after = psutil.Process(server.pid).memory_info().rss
        errors = sum(text is None for _, text, _ in answers)
        others = sum(text != alone[line] for line, text, _ in answers)
        print(f"{len(answers):,} requests: {errors} errors, {others} unlike the line's own reply")
        print(f"Memory: {before / 1e6:.0f} MB before them, and {after / 1e6:.0f} MB after")
        server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
