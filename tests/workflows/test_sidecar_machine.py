import sys

import pytest
import sidecar_machine


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the file being synced through /proc")
@pytest.mark.parametrize("seeds", [range(6), range(6, 12), [1414, 1640, 3209]])
def test_no_answer_is_lost_or_invented_and_no_keyword_harmed(tmp_path, seeds):
    sidecar_machine.prepare(tmp_path)
    for seed in seeds:
        sidecar_machine.Game(tmp_path, seed).play()
