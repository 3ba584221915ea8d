"""The operations, the command, and the manual's page."""

import ast
import json
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import outflank

COMMAND = Path(sys.executable).with_name("outflank")


def test_every_snippet_of_the_manual_runs(root):
    page = (root / "docs/python.md").read_text()
    snippets = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(snippets) >= 5
    subprocess.run([sys.executable, "-W", "error", "-c", "\n".join(snippets)], check=True)


def test_the_functions_are_those_of_the_flags(root):
    written = subprocess.check_output([sys.executable, root / "scripts/write-python-operations"])
    stored = Path(outflank.__file__).with_name("_operations.py").read_bytes()
    assert ast.dump(ast.parse(written)) == ast.dump(ast.parse(stored))


def test_a_report_is_that_of_the_command():
    line = [COMMAND, "match", "depth=1", "greedy", "--sprt=-5,100", "--seed", "1", "--game", "mini"]
    game = outflank.Game("mini")
    report = outflank.match("depth=1", "greedy", sprt=(-5, 100), seed=1, game=game, threads=3)
    assert report == json.loads(subprocess.check_output([*line, "--json"]))
    assert str(report) == subprocess.check_output(line, text=True).strip()
    assert report.verdict == "H1"


def test_a_call_in_a_job_keeps_to_the_cores_of_the_job(monkeypatch):
    def cores(**settings):
        return outflank.learn(game="mini", generations=1, out="r", dry_run=True, **settings).cores

    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert (cores(), cores(threads=3)) == (1, 3)


def test_errors_are_exceptions_that_name_no_flag():
    with pytest.raises(outflank.InputError, match="a1 is not legal"):
        outflank.Game().start().play("a1")
    with pytest.raises(ValueError, match="did you mean `depth`"):
        outflank.match("dpeth=2", "greedy")
    with pytest.raises(OSError, match="missing"):
        outflank.info("missing.pgn")
    with pytest.raises(outflank.UsageError, match="for 'sprt_model'"):
        outflank.match("greedy", "greedy", sprt=(0, 5), sprt_model="other")
    with pytest.raises(outflank.UsageError, match="`games` takes 1 to"):
        outflank.match("greedy", "greedy", games=0)
    with pytest.warns(UserWarning, match="repeated|ran out"):
        outflank.match("untrained", "untrained", game="othello,size=4", games=2000, seed=1)


def test_ctrl_c_stops_a_call_and_other_threads_run_meanwhile():
    def interrupt():
        while not Path("m/games.csv").exists() or Path("m/games.csv").stat().st_size < 1000:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    # A job in a shell's background begins with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        outflank.match("depth=2", "depth=1", games=500_000, out="m", seed=1)
    assert outflank.status("m").state == "stopped" and outflank.status("m").games > 0


def test_positions_and_runs_draw_themselves():
    assert outflank.Game("hex").start()._repr_svg_().startswith("<svg")
    run = outflank.learn(game="othello,size=4", generations=1, generation_games=50, seed=1)
    assert "&lt;svg" in run._repr_html_()
    assert outflank.Run(Path(run.report).parent)._repr_html_() == run._repr_html_()
