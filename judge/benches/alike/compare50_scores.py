"""Reads classes of files as JSON, and prints the scores by which compare50 would rank each class's pairs."""

import json
import sys
from pathlib import Path

import compare50  # type: ignore


def scores(files: list[str]) -> list[tuple[int, int, float]]:
    ranking = compare50.passes.structure
    prepare = compare50._data.Preprocessor(ranking.preprocessors)
    sent = [compare50.Submission(path.parent, [path.name], preprocessor=prepare) for path in map(Path, files)]
    places = {one.id: at for at, one in enumerate(sent)}
    ranked = compare50.rank(sent, [], set(), ranking, n=100_000)
    return [(places[one.sub_a.id], places[one.sub_b.id], float(one.score)) for one in ranked]


# Its progress bar is silenced, and it gets no worker processes for such small classes.
compare50._api.Executor = compare50._api.FauxExecutor
with compare50._api.progress_bar("", disable=True):
    print(json.dumps([scores(files) for files in json.load(sys.stdin)]))
