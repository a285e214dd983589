"""Who wins, by how much, and whether that could be chance, in plain sentences."""

from neint.evaluation.results import Results, SystemScores, TestSet

SIGNIFICANT = 0.05
_LONG = 1.15
"""A length ratio above which an output may have names just by saying more."""
_UNITS = {"bleu": "BLEU", "dictionary_compliance": "dictionary compliance"}
_CLAIMS = {
    "ne_accuracy": "gets the most names right",
    "ne_match": "gets the most names right",
    "m_eta": "gets the most names right",
    "dictionary_compliance": "obeys the dictionary best",
    "bleu": "has the best BLEU",
}


def verdict(results: Results, test: TestSet) -> list[str]:
    """The first sentence is the verdict. Any others qualify it."""
    if test.ranking is None:
        return ["There was nothing to score: no name of the dictionary stands in the source."]
    metric, order = test.ranking.metric, test.ranking.order
    systems = {one.name: one for one in results.of(test)}
    baseline, winner = results.of(test)[0], systems[order[0]]

    def shown(one: SystemScores) -> str:
        return f"{one.overall(metric):.1f}{'' if metric == 'bleu' else '%'}"

    if len(order) == 1:
        return [f"{winner.name} scores {shown(winner)} {_UNITS.get(metric, 'on names')}."]
    rival = systems[order[1]] if winner is baseline else baseline
    lead = (winner.overall(metric) or 0) - (rival.overall(metric) or 0)
    if lead == 0:
        return [f"No system beats {baseline.name}: {rival.name} ties with it at {shown(winner)}."]
    p = test.ranking.p_first_second if winner is baseline else winner.p[metric]
    sentences = [
        f"{winner.name} {_CLAIMS[metric]}: {shown(winner)} against {shown(rival)} for "
        f"{rival.name}, a lead of {lead:.1f} points that {_chance(p)}."
    ]
    if rival.name != order[1]:
        second = systems[order[1]]
        sentences.append(
            f"Its lead over {second.name}, second with {shown(second)}, "
            f"{_chance(test.ranking.p_first_second)}."
        )
    if winner is not baseline:
        sentences += _costs(winner, baseline, metric)
    floor = test.copy_source
    if floor and metric != "bleu" and (floor.overall(metric) or 0) > (winner.overall(metric) or 0):
        sentences.append(f"The untranslated source has more of the names still: {shown(floor)}.")
    if winner.seeds and rival.seeds:
        ahead = sum(
            (one.overall(metric) or 0) > (rival.seeds[seed].overall(metric) or 0)
            for seed, one in winner.seeds.items()
        )
        sentences.append(f"It is ahead of {rival.name} with {ahead} of {len(winner.seeds)} seeds.")
    return sentences


def _chance(p: float | None) -> str:
    if p is None:
        return "cannot be tested"
    return f"{'is unlikely to be' if p < SIGNIFICANT else 'could be'} chance (p = {p:.3f})"


def _costs(winner: SystemScores, baseline: SystemScores, metric: str) -> list[str]:
    sentences = []
    if metric != "bleu" and winner.bleu is not None and baseline.bleu is not None:
        change = winner.bleu - baseline.bleu
        sentences.append(
            f"Its BLEU is {abs(change):.1f} {'higher' if change >= 0 else 'lower'} than that of "
            f"{baseline.name}, which {_chance(winner.p['bleu'])}."
        )
    ours, theirs = winner.ne_precision["all"], baseline.ne_precision["all"]
    if (
        ours is not None
        and theirs is not None
        and ours < theirs
        and (winner.p["ne_precision"] or 1) < SIGNIFICANT
    ):
        sentences.append(f"It writes more wrong names: precision {ours:.1f} against {theirs:.1f}.")
    if (ratio := winner.length_ratio or 0) > _LONG:
        sentences.append(
            f"Its output is {ratio - 1:.0%} longer than the reference, which flatters recall."
        )
    return sentences
