import random

import pytest
from kills import KINDS, kill_and_check, prepare, run_for


@pytest.mark.parametrize("kind", KINDS)
def test_a_kill_loses_nothing_and_the_work_resumes(tmp_path, kind):
    whole, _ = run_for(prepare(tmp_path, kind)[2], 120)
    chance = random.Random(kind)
    for _ in range(2):
        kill_and_check(tmp_path, kind, chance.uniform(0.2, 0.9) * whole)
