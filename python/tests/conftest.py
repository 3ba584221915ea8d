import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import outflank


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data") / "games"
    outflank.selfplay("default,depth=1", games=600, out=folder, seed=1)
    return folder


def mobility(own, other):
    """The number of legal moves on each of some 8×8 boards."""

    def shifted(plane, rows, columns):
        padded = np.pad(plane, ((0, 0), (1, 1), (1, 1)))
        return padded[:, 1 - rows : 9 - rows, 1 - columns : 9 - columns]

    moves = np.zeros_like(own)
    for step in [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]:
        run = shifted(own, *step) & other
        for _ in range(5):
            run |= shifted(run, *step) & other
        moves |= shifted(run, *step)
    return (moves & ~own & ~other).sum(axis=(1, 2))


class Shipped:
    """The shipped weights in NumPy, by docs/export.md."""

    def __init__(self, folder):
        self.folder = folder
        self.model = json.loads((folder / "description.json").read_text())
        stored = load_file(folder / "weights.safetensors")
        self.tensors = {name: tensor.astype(np.int64) for name, tensor in stored.items()}
        self.powers = np.zeros((64, len(self.model["instances"])), np.int64)
        for number, instance in enumerate(self.model["instances"]):
            for place, cell in enumerate(instance["cells"]):
                self.powers[self.model["cells"].index(cell), number] = 3**place

    def features(self, planes):
        own, other = planes[:, 0] > 0, planes[:, 1] > 0
        digits = (1 + own.astype(np.int64) - other).reshape(-1, 64)
        entries = digits @ self.powers + [it["offset"] for it in self.model["instances"]]
        counts = [mobility(own, other), mobility(other, own), (digits == 1).sum(axis=1)]
        return np.hstack([entries, np.stack(counts, axis=1) + self.model["count_offsets"]])

    def __call__(self, planes):
        features = self.features(planes)
        place = 6 * (features[:, -1] - self.model["count_offsets"][-1])
        shares = np.maximum(64 - abs(place[:, None] - 64 * np.arange(7)), 0)
        patterns = (self.tensors["patterns"][:, features].sum(axis=2).T * shares).sum(axis=1)
        rows = self.tensors["rows"][features].reshape(*features.shape, -1, 8)
        for number, instance in enumerate(self.model["instances"]):
            rows[:, number, 1::2] = rows[:, number, 1::2][..., instance["lanes"]]
        x = rows.sum(axis=1).reshape(len(planes), -1).clip(0, self.model["network"]["ceiling"])
        output = (shares @ self.tensors["output"] + 32) // 64
        return (patterns + (x * ((output * x + 512) // 1024)).sum(axis=1) + 32) // 64 / 128


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    outflank.export("default", out=folder)
    return Shipped(folder)
