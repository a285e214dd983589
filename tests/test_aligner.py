from itertools import pairwise

import numpy as np
import pytest

from aligner.corpus import Corpus
from aligner.entities import EntityPair, WordSpan, pair_entities
from aligner.lexicon import LexiconEntry, NamePair, is_sure, likely_pairs
from aligner.model import align, align_one_way
from aligner.symmetrise import grow_diag_final_and
from neint.files.lines import read_lines, write_lines
from neint.files.name_lists import load_names


def share_equal(ours, path):
    return np.mean([a == b for a, b in zip(ours, read_lines(path), strict=True)])


def test_links_are_fast_aligns(data, tmp_path, cli):
    folder = data / "alignments/fast-align-reference"
    sides = list(
        zip(*(line.split(" ||| ") for line in read_lines(folder / "en-de.bitext.xz")), strict=True)
    )
    for language, lines in zip(("en", "de"), sides, strict=True):
        write_lines(tmp_path / language, lines)
    merged = cli("align", tmp_path / "en", tmp_path / "de", "--pair", "en-de", "--tokenized").stdout
    assert share_equal(merged.splitlines(), folder / "grow-diag-final-and.links.xz") >= 0.99

    source, target = (Corpus.of(line.split() for line in lines) for lines in sides)
    for name, first, second, link in (
        ("forward", source, target, "{0}-{1}"),
        ("reverse", target, source, "{1}-{0}"),
    ):
        links = align_one_way(first, second)
        lines = [
            " ".join(link.format(i, j) for j, i in enumerate(links[start:end]) if i >= 0)
            for start, end in pairwise(second.offsets)
        ]
        assert share_equal(lines, folder / f"{name}.links.xz") >= 0.99


def test_words_are_linked_against_the_diagonal_and_blank_lines_are_kept():
    random = np.random.default_rng(0)
    sentences = [random.permutation(40)[:5].tolist() for _ in range(500)]
    swapped = [[b, a, *rest] for a, b, *rest in sentences]
    links = align(Corpus.of([[], [1], *sentences]), Corpus.of([[1], [], *swapped]))
    assert list(links.pharaoh()) == ["", "", *["0-1 1-0 2-2 3-3 4-4"] * 500]


def test_symmetrising_grows_to_neighbours_then_adds_links_between_free_words():
    source, target = Corpus.of([range(5)]), Corpus.of([range(5)])
    forward, reverse = np.array([0, 0, -1, -1, 3], np.int32), np.array([0, -1, -1, -1, 0], np.int32)
    assert list(grow_diag_final_and(source, target, forward, reverse).pharaoh()) == ["0-0 0-1 3-4"]


def test_entities_pair_by_their_links_and_type():
    sources = [
        WordSpan(range(0, 2), "PER"),
        WordSpan(range(3, 4), "LOC"),
        WordSpan(range(5, 6), "ORG"),
    ]
    targets = [
        WordSpan(range(0, 1), "LOC"),
        WordSpan(range(2, 4), "PER"),
        WordSpan(range(5, 6), "LOC"),
    ]
    links = [(0, 2), (1, 3), (3, 0), (5, 5)]
    assert pair_entities(sources, targets, links) == [EntityPair(0, 1), EntityPair(1, 0)]
    assert EntityPair(2, 2) in pair_entities(sources, targets, links, same_type=False)
    assert pair_entities(sources[:1], targets, [(0, 2), (1, 4), (1, 5)]) == []


def test_pairs_must_be_likely_both_ways():
    pairs = [
        NamePair("英国", target, "LOC") for target in ["Britain"] * 4 + ["UK"] * 5 + ["France"]
    ]
    pairs.append(NamePair("伦敦", "UK", "LOC"))
    assert likely_pairs(pairs) == [("英国", "UK", "LOC", 5, 1), ("英国", "Britain", "LOC", 4, 1)]
    totals = (
        {("英国", "LOC"): 15, ("伦敦", "LOC"): 1},
        {("UK", "LOC"): 6, ("Britain", "LOC"): 4, ("France", "LOC"): 1},
    )
    assert [entry.target for entry in likely_pairs(pairs, totals)] == ["UK"]


@pytest.mark.parametrize(
    ("entry", "sure"),
    [
        (("查尔斯·达尔文", "Charles Darwin", "PER", 1, 0.6), True),
        (("查尔斯", "Charles Darwin", "PER", 1, 1), False),
        (("the Red Cross", "Red Cross", "ORG", 1, 0.5), True),
        (("Smith", "Smiths", "PER", 9, 1), False),
        (("冰岛", "Iceland", "LOC", 1, 1), False),
        (("冰岛", "Iceland", "LOC", 3, 1), True),
    ],
)
def test_a_lexicon_entry_needs_backing(entry, sure):
    assert is_sure(LexiconEntry(*entry)) == sure


@pytest.mark.parametrize("pairing", ["links", "joined"])
def test_align_learns_a_lexicon(corpus, tmp_path, cli, pairing):
    outputs = {flag: tmp_path / flag for flag in ("links", "words", "lexicon")}
    flags = [part for flag, path in outputs.items() for part in (f"--{flag}", path)]
    files = corpus / "train.zh", corpus / "train.en"
    shown = cli("align", *files, "--pair", "zh-en", "--pairing", pairing, *flags).stdout
    assert "Lexicon entries" in shown
    truth = {name.source: name.target for name in load_names(corpus / "names.tsv")}
    judged = [
        truth[n.source] == n.target for n in load_names(outputs["lexicon"]) if n.source in truth
    ]
    assert len(judged) > 300
    assert np.mean(judged) > (0.95 if pairing == "links" else 0.9)
    for links, words in zip(
        read_lines(outputs["links"]), read_lines(outputs["words"]), strict=True
    ):
        lengths = [len(side.split()) for side in words.split("\t")]
        assert (np.array([link.split("-") for link in links.split()], int) < lengths).all()
