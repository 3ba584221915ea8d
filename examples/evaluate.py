"""Evaluate the test positions of an export, as docs/export.md describes, and check every score.

python evaluate.py FOLDER
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Integers = NDArray[np.int64]


def entries(model: dict[str, Any], position: dict[str, Any]) -> list[int]:
    """The table entries of a position."""
    board = dict(zip(model["cells"], position["board"], strict=True))
    digit = {"X": 0, "O": 0, "-": 1, "#": 3} | {position["side"]: 2}
    found = []
    for instance in model["instances"]:
        digits = (digit[board[cell]] for cell in instance["cells"])
        index = sum(value * model["radix"] ** place for place, value in enumerate(digits))
        found.append(instance["offset"] + index)
    counts = zip(model["count_offsets"], position["counts"], strict=True)
    return found + [offset + count for offset, count in counts]


def evaluate(model: dict[str, Any], tensors: dict[str, Integers], position: dict[str, Any]) -> int:
    """The score for the side to move, in score units."""
    spans, steps = model["anchors"] - 1, model["phase_steps"]
    place = spans * steps * position["stage"] // model["stages"]
    anchor = min(place // steps, spans - 1)
    share = place - anchor * steps

    def mix(by_anchor: Integers) -> Any:
        return (steps - share) * by_anchor[anchor] + share * by_anchor[anchor + 1]

    def rounded(value: Any, divisor: int) -> Any:
        return (value + divisor // 2) // divisor

    active = entries(model, position)
    patterns = mix(tensors["patterns"][:, active].sum(axis=1))
    if model["network"] is None:
        score = rounded(patterns, steps)
    elif model["network"].get("activation") == "squared":
        rows = tensors["rows"][active]
        for row, instance in zip(rows, model["instances"], strict=False):
            moving = row.reshape(-1, 8)[1::2]
            moving[:] = moving[:, instance["lanes"]]
        x = np.clip(rows.sum(axis=0), 0, model["network"]["ceiling"])
        output = rounded(mix(tensors["output"]), steps)
        score = rounded(patterns + x @ rounded(output * x, 1 << model["network"]["shift"]), steps)
    else:
        one = 1 << model["network"]["shift"]
        output, biases, hidden_output = (
            rounded(mix(tensors[name]), steps)
            for name in ("output", "hidden_biases", "hidden_output")
        )
        x = np.maximum(tensors["rows"][active].sum(axis=0), 0)
        h = np.maximum(rounded(tensors["hidden_weights"] @ x, one) + biases, 0)
        score = rounded(one // steps * patterns + output @ x + hidden_output @ h, one)
    return int(np.clip(score, -model["score_limit"], model["score_limit"]))


def main() -> None:
    folder = Path(sys.argv[1])
    model = json.loads((folder / "description.json").read_text())
    stored = load_file(folder / "weights.safetensors")
    tensors = {name: tensor.astype(np.int64) for name, tensor in stored.items()}
    positions = json.loads((folder / "positions.json").read_text())["positions"]
    right = sum(evaluate(model, tensors, position) == position["score"] for position in positions)
    print(f"{model['model']} model: {right} of {len(positions)} scores agree")
    sys.exit(right != len(positions))


if __name__ == "__main__":
    main()
