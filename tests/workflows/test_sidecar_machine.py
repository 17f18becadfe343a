import sys

import pytest
import sidecar_machine


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the file being synced through /proc")
@pytest.mark.parametrize(
    ("seeds", "has_edits"), [(range(6), True), ([*range(6, 12), 3003], True), ([1414, 1640, 3209], False)]
)
def test_no_answer_or_edit_is_lost_or_invented_and_no_keyword_harmed(tmp_path, seeds, has_edits):
    sidecar_machine.prepare(tmp_path)
    for seed in seeds:
        sidecar_machine.Game(tmp_path, seed, has_edits).play()
