"""Kill import, hands-free rounds and write-tags at 100 random moments, checking the library after each.

python tests/benchmarks/kill_often.py
"""

import contextlib
import io
import random

from generated import SCRATCH
from kills import KINDS, kill_and_check, prepare, run_for

if __name__ == "__main__":
    chance, killed, attempts = random.Random(0), dict.fromkeys(KINDS, 0), 0
    whole = {kind: run_for(prepare(SCRATCH, kind)[2], 120)[0] for kind in KINDS}
    while sum(killed.values()) < 100:
        kind, attempts = KINDS[attempts % len(KINDS)], attempts + 1
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            killed[kind] += kill_and_check(SCRATCH, kind, chance.random() * whole[kind])
    print(f"Every library was whole and resumed after these kills: {killed}")
