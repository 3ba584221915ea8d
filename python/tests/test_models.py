"""A user's model as an engine, and `import`."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from safetensors.numpy import load_file, save_file

import outflank


def discs(planes):
    return planes[:, 0].sum(axis=(1, 2)) - planes[:, 1].sum(axis=(1, 2))


def test_the_shipped_weights_in_numpy_play_the_same_games_in_batches(shipped):
    sizes = []
    mine = outflank.Engine("depth=2", evaluate=lambda it: sizes.append(len(it)) or shipped(it))
    outflank.selfplay(mine, games=64, out="mine", seed=1)
    outflank.selfplay("default,depth=2", games=64, out="ours", seed=1)
    for name in ("mine", "ours"):
        outflank.convert(name, to="csv", out=f"{name}.csv")
    assert Path("mine.csv").read_text() == Path("ours.csv").read_text()
    assert np.mean(sizes) > 20


def test_a_function_analyses_and_is_measured(games):
    mine = outflank.Engine("depth=1,exact=0", evaluate=discs)
    choice = mine.search(outflank.Game("hex").start())
    assert choice.line == [choice.move] and choice.score > 0
    assert len(outflank.analyze(moves="f5d6c3", engine=mine).games[0].moves) == 3
    outflank.label(games, out="end.obf", solve=True, min_empties=6, max_empties=6)
    assert outflank.accuracy("end.obf", engine=mine).mean_loss > 1


def broken(planes):
    raise ZeroDivisionError("in the model")


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        (lambda planes: discs(planes)[1:], "gave the shape"),
        (lambda planes: discs(planes) * np.nan, "gave NaN"),
        (lambda planes: "text", "raised"),
        (broken, "raised ZeroDivisionError: in the model"),
    ],
)
def test_a_model_that_fails_stops_the_work_and_loses_no_game(fault, why):
    table = Path("m/games.csv")

    def failing(planes):
        return fault(planes) if table.exists() and table.stat().st_size > 2000 else discs(planes)

    def play(evaluate, out):
        mine = outflank.Engine("depth=1", evaluate=evaluate)
        return outflank.match(mine, "greedy", games=600, seed=1, out=out)

    with pytest.raises(outflank.EngineError, match=why) as caught:
        play(failing, "m")
    assert fault is not broken or isinstance(caught.value.__cause__, ZeroDivisionError)
    assert 0 < outflank.status("m").games < 600
    with pytest.raises(outflank.FileError, match="weights"):
        play(lambda planes: -discs(planes), "m")
    assert play(discs, "m") == play(discs, "whole")


@pytest.mark.parametrize("operation", ["analyze", "label", "rescore", "selfplay", "build_book"])
def test_no_output_holds_the_scores_of_a_failed_model(games, operation):
    calls = []
    mine = outflank.Engine("depth=1", evaluate=lambda it: broken(it) if calls else answer(it))

    def answer(planes):
        calls.append(1)
        return discs(planes)

    settings = {"analyze": {"csv": "out.csv"}, "selfplay": {"out": "out", "games": 9}}
    data = [] if operation == "selfplay" else [games]
    with pytest.raises(outflank.EngineError, match="in the model"):
        getattr(outflank, operation)(
            *data, engine=mine, **settings.get(operation, {"out": "out.csv"})
        )
    assert not Path("out.csv").is_file() and not list(Path().glob("*/*.chunk"))


def save_onnx(path, batch="N"):
    text = f"""
        <ir_version: 8, opset_import: ["" : 17]>
        count (float[{batch}, 2, 8, 8] planes) => (float[{batch}, 1] margins) {{
            flat = Flatten(planes)
            margins = MatMul(flat, signs)
        }}"""
    model = onnx.parser.parse_model(text)
    signs = np.repeat(np.float32([1, -1]), 64)[:, None]
    model.graph.initializer.append(onnx.numpy_helper.from_array(signs, "signs"))
    onnx.save(model, path)


def test_an_onnx_file_is_an_engine():
    save_onnx("discs.onnx")
    result = outflank.match("discs.onnx", outflank.Engine(evaluate=discs), each="depth=2", games=20)
    assert result.mirror_pairs == 10
    save_onnx("single.onnx", batch=1)
    Path("text.onnx").write_text("no model")
    for line, why in [
        ("match discs.onnx greedy --game mini", "2, 6, 6]"),
        ("match single.onnx greedy", "only batches of 1"),
        ("match text.onnx greedy", "cannot be run as ONNX"),
        ("export discs.onnx --out e", "weights of Outflank's own"),
    ]:
        command = [sys.executable, "-m", "outflank", *line.split()]
        outcome = subprocess.run(command, capture_output=True, text=True, check=False)
        assert outcome.returncode in (1, 2) and why in outcome.stderr


def in_discs(shipped):
    """The shipped tensors in floating point."""
    scale = shipped.model["network"]["row_scale"]
    scales = {"patterns": 128, "rows": scale, "output": 128 * 65536 / scale**2}
    return {name: (shipped.tensors[name] / scales[name]).astype(np.float32) for name in scales}


def test_floating_point_imports_as_the_same_network(shipped):
    shutil.copytree(shipped.folder, "floats")
    save_file(in_discs(shipped), "floats/weights.safetensors")
    outflank.export(outflank.import_("floats", out="f.weights").weights, out="again")
    again = load_file("again/weights.safetensors")
    assert all(np.array_equal(again[name], shipped.tensors[name]) for name in in_discs(shipped))


def test_what_would_be_another_network_is_refused(shipped):
    shutil.copytree(shipped.folder, "floats")
    tensors = in_discs(shipped)
    noise = np.random.default_rng(1).random(tensors["rows"].shape, dtype=np.float32)
    for change, why in [
        ({"rows": noise}, "differs between mirror images"),
        ({"rows": tensors["rows"] * 10}, "keep them within"),
        ({"output": tensors["output"] * np.nan}, "diverged"),
        ({"patterns": tensors["patterns"].T.copy()}, r"must have \[7, "),
    ]:
        save_file(tensors | change, "floats/weights.safetensors")
        with pytest.raises(outflank.Error, match=why):
            outflank.import_("floats", out="f.weights")
