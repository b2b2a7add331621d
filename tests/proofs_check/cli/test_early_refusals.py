import shlex

import pytest
from click.testing import CliRunner

from proofs_check.cli import main


@pytest.mark.parametrize("line", ["simulate overfitting", "falsify 'P(mean > 2) <= 1' --law bounded"])
def test_a_plot_that_cannot_be_written_is_refused_before_the_work(line, tmp_path):
    result = CliRunner().invoke(main, [*shlex.split(line), "--plot", str(tmp_path / "absent" / "a.png")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "cannot write" in result.stderr


def test_a_title_that_is_not_utf8_is_refused_before_the_work(tmp_path):
    line = ["report", "--chapter", "bounding", "--title", "caf\udce9", "--out", str(tmp_path / "a.html")]
    assert "not UTF-8" in CliRunner().invoke(main, line).stderr
