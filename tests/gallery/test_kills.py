"""Kill a process at a random moment of each kind of change, and look at what it left.

Set IRISDESK_TEST_KILLS=500 for the long run.
"""

import os
import random
import shutil
from collections import Counter

from tests.gallery.victim import CHANGES, prepare, run_and_kill

KILLS = int(os.environ.get("IRISDESK_TEST_KILLS", 16))


def test_whatever_was_reported_is_there_and_nothing_is_half_there(tmp_path):
    original, folder = prepare(tmp_path), tmp_path / "victim"
    chance, seconds, kills = random.Random(7), {}, Counter()
    for _ in range(20 * KILLS):
        if kills.total() == KILLS:
            break
        name = min(CHANGES, key=kills.__getitem__)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(original, folder)
        # The first run of each change is not killed, and measures how long it takes.
        delay = chance.uniform(0, seconds[name]) if name in seconds else None
        reports, finished_after = run_and_kill(name, folder, delay)
        if finished_after is None:
            kills[name] += 1
        else:
            seconds[name] = finished_after
        CHANGES[name].verify(folder, reports)
    assert kills.total() == KILLS
