"""How often people's own translations obey their term lists, and how often another line's does.

DATA is JSON Lines of the WMT25 terminology task, where each line has its own terms under `proper`.
Another line is a random one whose source lacks the term, and any line may have it.

Usage: python benchmarks/obeying.py DATA PAIR
"""

import json
import random
import sys
from collections import Counter

from ne_translator.names import Name
from neint.files.lines import read_lines
from neint.languages import Pair
from neint.names.dictionary import Dictionary
from neint.names.obedience import Targets

OTHER_LINES = 20
"""For each term."""


def main(data: str, languages: str) -> None:
    pair, chance = Pair.parse(languages), random.Random(1)
    rows = [json.loads(line) for line in read_lines(data)]
    texts = [(row[pair.source.code], row[pair.target.code]) for row in rows]
    tried, passed = Counter[str](), Counter[str]()

    def count(kind: str, is_obeyed: bool) -> None:
        tried[kind] += 1
        passed[kind] += is_obeyed

    for row, (source, reference) in zip(rows, texts, strict=True):
        dictionary = Dictionary.of([Name(*term) for term in row["proper"].items()], pair.source)
        wanted = [occurrence.entries for occurrence in dictionary.find(source)]
        targets = Targets(wanted, pair.target)
        for entries, outcome in zip(wanted, targets.check(wanted, reference), strict=True):
            term = entries.allowed[0]
            count("own reference", outcome.allowed is not None)
            others = [target for text, target in texts if term.source.lower() not in text.lower()]
            for other in chance.sample(others, OTHER_LINES):
                count("another line's", targets.check([entries], other)[0].allowed is not None)
            for _, other in chance.sample(texts, OTHER_LINES):
                count("any line's", targets.check([entries], other)[0].allowed is not None)
    for kind, total in tried.items():
        print(f"{kind}: {passed[kind] / total:.2%} of {total:,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
