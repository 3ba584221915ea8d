"""The loader and `Boards`."""

import numpy as np
import pytest

import outflank


def gathered(data, **settings):
    batches = list(outflank.batches(data, **settings))
    fields = ("planes", "features", "stage", "target")
    return outflank.Batch(*(np.concatenate([getattr(it, f) for it in batches]) for f in fields))


def test_the_loader_gives_what_train_trains_on(games):
    report = outflank.train(games, out="w.weights", epochs=1, model="pattern", seed=1)
    trained, held_out = gathered(games, seed=1), gathered(games, seed=1, held_out=True)
    assert len(trained.target) == report.samples
    assert 0 < len(held_out.target) < len(trained.target) / 10
    again, other = gathered(games, seed=1, size=100), gathered(games, seed=2)
    assert np.array_equal(again.features, trained.features)
    assert not np.array_equal(other.target, trained.target)
    assert np.array_equal(np.sort(other.target), np.sort(trained.target))
    assert abs(np.corrcoef(trained.stage[:-1], trained.stage[1:])[0, 1]) < 0.05


@pytest.mark.parametrize("symmetries", [False, True])
def test_features_are_those_of_the_planes(games, shipped, symmetries):
    batch = next(outflank.batches(games, symmetries=symmetries, seed=1))
    assert batch.planes.shape == (4096, 2, 8, 8)
    assert np.array_equal(batch.features, shipped.features(batch.planes))
    assert np.array_equal(batch.stage, 64 - batch.planes.sum(axis=(1, 2, 3)))
    assert np.corrcoef(shipped(batch.planes), batch.target)[0, 1] > 0.8


def test_symmetries_turn_a_position_every_way():
    outflank.convert(written("f5d6c3"), to="obf", min_empties=57, max_empties=57, out="one.obf")
    outflank.label("one.obf", out="one.npy")
    settings = {"epochs": 200, "symmetries": True, "seed": 1}
    parts = [outflank.batches("one.npy", held_out=part, **settings) for part in (False, True)]
    assert len({plane.tobytes() for part in parts for it in part for plane in it.planes}) == 8


def written(text):
    with open("games.txt", "w") as file:
        file.write(text)
    return "games.txt"


def test_numpy_reads_the_labels_of_any_game():
    outflank.label(written("anti f5d6"), out="a.npy", all_moves=True, engine="depth=2")
    array = np.load("a.npy")
    assert np.array_equal(np.nanmax(array["move_scores"], axis=1), array["score"])
    assert np.isfinite(array["move_scores"]).sum(axis=1).tolist() == [4, 3, 5]
    assert outflank.info("a.npy").files[0].game == "anti"


@pytest.mark.parametrize("spec", ["othello", "anti", "hex", "nip", "grand", "reversi", "macbeth"])
def test_boards_follow_the_rules(spec):
    game = outflank.Game(spec)
    boards, positions = outflank.Boards(game, 8, seed=1), [game.start() for _ in range(8)]
    rows, columns = game.grid
    names = [f"{chr(97 + at % columns)}{at // columns + 1}" for at in range(rows * columns)]
    names.append("pass")
    while not boards.done.all():
        actions = boards.random_actions()
        for at, position in enumerate(positions):
            assert {names[it] for it in boards.legal[at].nonzero()[0]} == {*position.legal_moves()}
            mover = "X" if boards.black_to_move[at] else "O"
            assert boards.planes[at, 0].sum() == str(position).split()[0].count(mover)
            if position.margin is None:
                position.play(names[actions[at]])
        boards.step(actions)
    assert boards.margin.tolist() == [position.margin for position in positions]
    boards.reset([True] + [False] * 7)
    assert boards.done.tolist() == [False] + [True] * 7


def test_an_illegal_action_changes_no_board():
    boards = outflank.Boards("othello", 2)
    for actions in ([37, 0], [37, 64], [37, -1], [37, 65], [37]):
        with pytest.raises(ValueError, match="board"):
            boards.step(actions)
    with pytest.raises(TypeError):
        boards.step([37.5, 37])
    assert boards.planes.sum() == 8
    assert len(np.unique(outflank.Boards("black-hole", 200).legal, axis=0)) > 1
    with pytest.raises(ValueError, match="place no disc"):
        outflank.Boards("ming-mang", 2)
