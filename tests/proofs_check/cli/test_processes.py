import os
import signal
import subprocess
import sys

import pytest

INTERRUPTED_WORKER = """
import os, signal
from proofs_check.cli.common import processes

if __name__ == "__main__":
    processes._number_of_processes = lambda: 2
    with processes.all_cores(None, is_long=True) as pool:
        print(pool.submit(abs, -3).result())
else:  # A worker imports this file while it starts.
    os.kill(os.getpid(), signal.SIGINT)
"""

INTERRUPTED_TWICE = """
import signal, time
from proofs_check.cli.common import program

program.GRACE_SECONDS = 100
program._enforce_interrupts()
signal.signal(signal.SIGINT, lambda *_: None)
for _ in range(2):
    signal.raise_signal(signal.SIGINT)
    time.sleep(0.1)
print(3)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
@pytest.mark.parametrize("source", [INTERRUPTED_WORKER, INTERRUPTED_TWICE], ids=["starting worker", "twice"])
def test_ctrl_c_prints_no_traceback(source, tmp_path):
    (script := tmp_path / "command.py").write_text(source)
    done = subprocess.run(
        [sys.executable, script],
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    assert (done.stdout, "Traceback" in done.stderr) == ("3\n", False)


def test_a_figure_does_not_depend_on_the_threads_of_blas(tmp_path):
    for threads in "12":
        command = [sys.executable, "-c", "from proofs_check.cli import main; main()", "plot", "entropy"]
        settings = os.environ | {"OPENBLAS_NUM_THREADS": threads}
        subprocess.run([*command, "--out", tmp_path / f"{threads}.csv"], env=settings, check=True)
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
