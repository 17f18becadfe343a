import sys

import pytest
import sidecar_machine


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the file being synced through /proc")
@pytest.mark.parametrize("first_seed", [0, 6])
def test_no_answer_is_lost_or_invented_and_no_keyword_harmed(tmp_path, first_seed):
    sidecar_machine.prepare(tmp_path)
    for seed in range(first_seed, first_seed + 6):
        sidecar_machine.Game(tmp_path, seed).play()
