"""Fetching the runtime, with a package client that the tests supply."""

import hashlib
import sys

import pytest
from click.testing import CliRunner

import proofs_check
from proofs_check.cli import main
from proofs_check.playground.building import fetching
from theory import InputError

PIN = fetching.Pin("pip", "example", "1.0", hashlib.sha256(b"right").hexdigest())


@pytest.fixture
def client(tmp_path, monkeypatch):
    """Call it with the Python code that is to stand for pip and npm."""
    monkeypatch.setenv("SHATTERLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return lambda code: monkeypatch.setattr(fetching, "_command", lambda _: [sys.executable, "-c", code])


def test_a_package_is_fetched_once_and_again_if_the_cache_is_damaged(client, tmp_path):
    client("open('a.whl', 'w').write('right')")
    assert fetching.fetch(PIN) == b"right"
    client("exit(1)")
    assert fetching.fetch(PIN) == b"right"
    (tmp_path / "cache" / "example-1.0").write_text("wrong")
    client("open('a.whl', 'w').write('right')")
    assert fetching.fetch(PIN) == b"right"


def test_a_download_with_another_hash_is_refused(client, tmp_path):
    client("open('a.whl', 'w').write('wrong')")
    with pytest.raises(InputError, match="does not have the pinned SHA-256"):
        fetching.fetch(PIN)
    assert not list((tmp_path / "cache").iterdir())


def test_without_a_network_it_says_so_and_keeps_the_old_file(client, tmp_path):
    client("exit('no route')")
    (old := tmp_path / "shatterlab-playground.html").write_text("old")
    result = CliRunner().invoke(main, ["playground"])
    assert result.exit_code == 2
    assert "needs a network" in result.stderr
    assert "no route" in result.stderr
    assert old.read_text() == "old"


def test_without_node_it_names_the_extra(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    with pytest.raises(InputError, match=r"needs Node.js.*\[playground\]"):
        fetching.program("node")


def test_a_report_links_to_the_playground_only_if_one_is_beside_it(tmp_path):
    report = tmp_path / "report.html"
    for is_beside in False, True:
        if is_beside:
            (tmp_path / "shatterlab-playground.html").touch()
        proofs_check.write_report(report, chapters=["bounding"], seed=0)
        assert ("shatterlab-playground.html#bounding" in report.read_text(encoding="utf-8")) == is_beside
