"""A function for each command. scripts/write-python-operations writes this file."""

from collections.abc import Sequence

from outflank import _call
from outflank._call import Name, Value
from outflank._native import Batches, Engine, Game
from outflank._results import Report

__all__ = [
    "accuracy",
    "analyze",
    "balance",
    "batches",
    "bench",
    "build_book",
    "check_engine",
    "compare",
    "convert",
    "export",
    "export_book",
    "games",
    "grow_book",
    "import_",
    "info",
    "label",
    "learn",
    "match",
    "openings",
    "perft",
    "rate",
    "rescore",
    "selfplay",
    "show",
    "show_book",
    "solve",
    "stats",
    "status",
    "tournament",
    "train",
    "tune",
    "verify",
]


def learn(
    *,
    out: Name | None = None,
    time: Value | None = None,
    generations: int | None = None,
    games: int | None = None,
    teacher: Name | None = None,
    disk: float | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    device: Value | None = None,
    model: Value | None = None,
    settings: Name | None = None,
    from_: Name | None = None,
    lambda_: float | None = None,
    rate: float | None = None,
    depth: int | None = None,
    exact: int | None = None,
    generation_games: int | None = None,
    rating_pairs: int | None = None,
    opening_plies: Value | None = None,
    random_moves: float | None = None,
    cluster: Value | None = None,
    sbatch: Value | Sequence[Value] | None = None,
    tasks: int | None = None,
    max_jobs: int | None = None,
    retries: int | None = None,
    detach: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Go from no knowledge to strong weights: play, train, rate, and repeat.

    out: The run folder [default: runs/GAME]
    time: How long to learn, such as 90s, 10m or 48h. A long run gets a wider network
        [default: 60s, if there is no other goal]
    generations: How many generations to make
    games: How many games of self-play to learn from
    teacher: Weights of any model that play the games, until the new model has passed them
    disk: The most that the folder may take. Its oldest games are deleted to keep within
        that [default: as last given, else no limit, and nothing is deleted]
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    device: What trains. Games are always played on the CPU
    model: The kind of evaluator [default: that of from; else that of the shipped weights,
        else pattern]
    settings: The trainer's settings, such as a changed copy of a run's training.toml
    from_: Go on from a weights file, a run folder's best, or default [default: from zero]
    lambda_: How far targets look ahead: 0 is a position's search score, 1 the game's result
        [default: 0.82 in Othello]
    rate: A factor on all learning rates [default: 1]
    depth: The depth of self-play [default: 1, and more as the run grows]
    exact: Self-play solves positions with up to N empty cells [default: grows with the
        depth]
    generation_games: The games of each generation [default: a third as many as all earlier
        ones played]
    rating_pairs: The pairs of games in each rating match [default: grows with the
        generation]
    opening_plies: The fewest and the most random plies with which a game opens, or one
        number for both [default: 2-11 in Othello]
    random_moves: The share of later moves that are random [default: 0.04]
    cluster: Do all work in jobs, with threads cores each. The folder must be shared with
        the nodes
    sbatch: Options for every sbatch, such as sbatch='partition=long time=4:00:00'
    tasks: The tasks of each job array [default: more for more work, up to 1000]
    max_jobs: The most tasks that run at once
    retries: If tasks leave games unplayed, how often to submit those again
    detach: Return at once; `outflank status DIR` tells how far the jobs are
    dry_run: Only time a few games, predict core-hours, bytes and files, and print any job
        scripts
    """
    return _call.call(
        "learn",
        threads,
        quiet,
        {
            "out": out,
            "time": time,
            "generations": generations,
            "games": games,
            "teacher": teacher,
            "disk": disk,
            "game": game,
            "seed": seed,
            "device": device,
            "model": model,
            "settings": settings,
            "from": from_,
            "lambda": lambda_,
            "rate": rate,
            "depth": depth,
            "exact": exact,
            "generation_games": generation_games,
            "rating_pairs": rating_pairs,
            "opening_plies": opening_plies,
            "random_moves": random_moves,
            "cluster": cluster,
            "sbatch": sbatch,
            "tasks": tasks,
            "max_jobs": max_jobs,
            "retries": retries,
            "detach": detach,
            "dry_run": dry_run,
        },
    )


def selfplay(
    engine: Engine | Name | None = None,
    *,
    games: int,
    out: Name,
    openings: Name | None = None,
    skip_invalid: bool = False,
    opening_plies: Value | None = None,
    random_moves: float | None = None,
    shard: Value | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    cluster: Value | None = None,
    sbatch: Value | Sequence[Value] | None = None,
    tasks: int | None = None,
    max_jobs: int | None = None,
    retries: int | None = None,
    detach: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Let an engine play itself, and store the games for training.

    engine: Who plays both sides [default: default,depth=2,exact=8]
    games: The games of the whole batch, those that are already in the folder included
    out: The folder for the games. Running again resumes or extends it
    openings: Begin each game with one of these openings, in any format; opening_plies is
        then 0 by default
    skip_invalid: Leave out and count invalid openings, instead of stopping at the first
    opening_plies: The fewest and the most random plies with which a game opens, or one
        number for both [default: 2-11 in Othello]
    random_moves: The share of later moves that are random [default: 0.04]
    shard: Play only part I of N, with I from 0. Shards may write to one folder at the same
        time
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    cluster: Do all work in jobs, with threads cores each. The folder must be shared with
        the nodes
    sbatch: Options for every sbatch, such as sbatch='partition=long time=4:00:00'
    tasks: The tasks of each job array [default: more for more work, up to 1000]
    max_jobs: The most tasks that run at once
    retries: If tasks leave games unplayed, how often to submit those again
    detach: Return at once; `outflank status DIR` tells how far the jobs are
    dry_run: Only time a few games, predict core-hours, bytes and files, and print any job
        scripts
    """
    return _call.call(
        "selfplay",
        threads,
        quiet,
        {
            "games": games,
            "out": out,
            "engine": engine,
            "openings": openings,
            "skip_invalid": skip_invalid,
            "opening_plies": opening_plies,
            "random_moves": random_moves,
            "shard": shard,
            "game": game,
            "seed": seed,
            "cluster": cluster,
            "sbatch": sbatch,
            "tasks": tasks,
            "max_jobs": max_jobs,
            "retries": retries,
            "detach": detach,
            "dry_run": dry_run,
        },
    )


def match(
    first: Engine | Name,
    second: Engine | Name,
    *,
    games: int | None = None,
    openings: Name | None = None,
    opening_plies: int | None = None,
    skip_invalid: bool = False,
    out: Name | None = None,
    each: Engine | Name | None = None,
    log: Name | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    sprt: Value | None = None,
    sprt_model: Value | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    cluster: Value | None = None,
    sbatch: Value | Sequence[Value] | None = None,
    tasks: int | None = None,
    max_jobs: int | None = None,
    retries: int | None = None,
    detach: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Play two engines against each other, and say which is stronger and how surely.

    first: The engine that all figures are for
    second: Its opponent
    games: Games in all, rounded up to whole pairs [default: 200, or with sprt until the
        verdict]
    openings: Openings (such as XOT), positions or games in any format [default: balanced
        ones, made here]
    opening_plies: Take the first N plies of each game of openings [default: the opening
        that its record marks; else 8 if it has a result; else all]
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    out: Keep the games in this folder; the same command resumes it, and more games extend
        it
    each: Defaults for all engines, such as depth=4 or tc=10+0.1
    log: Append the dialogue with outside programs to this file; - is stderr
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    sprt: Test whether the first engine leads by ELO0 (H0) or by ELO1 (H1), such as 0,10.
        These are normalised Elo, unless sprt_model says otherwise
    sprt_model: The unit of the two bounds
    alpha: The chance of accepting H1 when H0 is true
    beta: The chance of accepting H0 when H1 is true
    cluster: Do all work in jobs, with threads cores each. The folder must be shared with
        the nodes
    sbatch: Options for every sbatch, such as sbatch='partition=long time=4:00:00'
    tasks: The tasks of each job array [default: more for more work, up to 1000]
    max_jobs: The most tasks that run at once
    retries: If tasks leave games unplayed, how often to submit those again
    detach: Return at once; `outflank status DIR` tells how far the jobs are
    dry_run: Only time a few games, predict core-hours, bytes and files, and print any job
        scripts
    """
    return _call.call(
        "match",
        threads,
        quiet,
        {
            "first": first,
            "second": second,
            "games": games,
            "openings": openings,
            "opening_plies": opening_plies,
            "skip_invalid": skip_invalid,
            "out": out,
            "each": each,
            "log": log,
            "game": game,
            "seed": seed,
            "sprt": sprt,
            "sprt_model": sprt_model,
            "alpha": alpha,
            "beta": beta,
            "cluster": cluster,
            "sbatch": sbatch,
            "tasks": tasks,
            "max_jobs": max_jobs,
            "retries": retries,
            "detach": detach,
            "dry_run": dry_run,
        },
    )


def tournament(
    engines: Engine | Name | Sequence[Engine | Name],
    *,
    gauntlet: bool = False,
    games: int | None = None,
    openings: Name | None = None,
    opening_plies: int | None = None,
    skip_invalid: bool = False,
    out: Name | None = None,
    each: Engine | Name | None = None,
    log: Name | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    anchor: Value | Sequence[Value] | None = None,
    anchor_elo: float | Sequence[float] | None = None,
    csv: Name | None = None,
    html: Name | None = None,
    force: bool = False,
    cluster: Value | None = None,
    sbatch: Value | Sequence[Value] | None = None,
    tasks: int | None = None,
    max_jobs: int | None = None,
    retries: int | None = None,
    detach: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Play many engines against each other, and rate them.

    engines: The engines; a run folder stands for all its generations. Those that the list
        in out lacks join it
    gauntlet: Only the first ENGINE plays the others, instead of all playing all
    games: Games between each two engines, rounded up to whole pairs [default: as before in
        out, else 100]
    openings: Openings (such as XOT), positions or games in any format [default: balanced
        ones, made here]
    opening_plies: Take the first N plies of each game of openings [default: the opening
        that its record marks; else 8 if it has a result; else all]
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    out: Keep the games in this folder; the same command resumes it, and more games extend
        it
    each: Defaults for all engines, such as depth=4 or tc=10+0.1
    log: Append the dialogue with outside programs to this file; - is stderr
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    anchor: A player whose rating is fixed; may be repeated. Each interval is then that of
        the difference to these players [default: the mean rating is 0]
    anchor_elo: The rating of each anchor in turn [default: 0 for a single one]
    csv: Write the list as CSV
    html: Write one self-contained page with a chart and the cross table
    force: Overwrite the output if it exists
    cluster: Do all work in jobs, with threads cores each. The folder must be shared with
        the nodes
    sbatch: Options for every sbatch, such as sbatch='partition=long time=4:00:00'
    tasks: The tasks of each job array [default: more for more work, up to 1000]
    max_jobs: The most tasks that run at once
    retries: If tasks leave games unplayed, how often to submit those again
    detach: Return at once; `outflank status DIR` tells how far the jobs are
    dry_run: Only time a few games, predict core-hours, bytes and files, and print any job
        scripts
    """
    return _call.call(
        "tournament",
        threads,
        quiet,
        {
            "engines": engines,
            "gauntlet": gauntlet,
            "games": games,
            "openings": openings,
            "opening_plies": opening_plies,
            "skip_invalid": skip_invalid,
            "out": out,
            "each": each,
            "log": log,
            "game": game,
            "seed": seed,
            "anchor": anchor,
            "anchor_elo": anchor_elo,
            "csv": csv,
            "html": html,
            "force": force,
            "cluster": cluster,
            "sbatch": sbatch,
            "tasks": tasks,
            "max_jobs": max_jobs,
            "retries": retries,
            "detach": detach,
            "dry_run": dry_run,
        },
    )


def tune(
    engine: Value,
    *,
    param: Value | Sequence[Value],
    games: int,
    steps: int | None = None,
    signal: Value | None = None,
    match_games: int | None = None,
    openings: Name | None = None,
    opening_plies: int | None = None,
    skip_invalid: bool = False,
    out: Name | None = None,
    each: Engine | Name | None = None,
    log: Name | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    cluster: Value | None = None,
    sbatch: Value | Sequence[Value] | None = None,
    tasks: int | None = None,
    max_jobs: int | None = None,
    retries: int | None = None,
    detach: bool = False,
    dry_run: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Find the best values of an engine's numeric parameters, by playing games.

    engine: The engine, with {NAME} where each parameter's value belongs
    param: A parameter; may be repeated. It stays whole if all three numbers are. A fourth
        says how far each trial moves it to either side [default: by its range and games]
    games: The games to tune by, rounded up to whole steps
    steps: The most steps. Fewer keep more cores busy, and wait less in a cluster's queue
        [default: 100]
    signal: What counts as doing better
    match_games: The games of the last match, tuned against starting values [default: a
        quarter of games, and at least 200]
    openings: Openings (such as XOT), positions or games in any format [default: balanced
        ones, made here]
    opening_plies: Take the first N plies of each game of openings [default: the opening
        that its record marks; else 8 if it has a result; else all]
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    out: Keep the games in this folder; the same command resumes it, and more games extend
        it
    each: Defaults for all engines, such as depth=4 or tc=10+0.1
    log: Append the dialogue with outside programs to this file; - is stderr
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    cluster: Do all work in jobs, with threads cores each. The folder must be shared with
        the nodes
    sbatch: Options for every sbatch, such as sbatch='partition=long time=4:00:00'
    tasks: The tasks of each job array [default: more for more work, up to 1000]
    max_jobs: The most tasks that run at once
    retries: If tasks leave games unplayed, how often to submit those again
    detach: Return at once; `outflank status DIR` tells how far the jobs are
    dry_run: Only time a few games, predict core-hours, bytes and files, and print any job
        scripts
    """
    return _call.call(
        "tune",
        threads,
        quiet,
        {
            "engine": engine,
            "param": param,
            "games": games,
            "steps": steps,
            "signal": signal,
            "match_games": match_games,
            "openings": openings,
            "opening_plies": opening_plies,
            "skip_invalid": skip_invalid,
            "out": out,
            "each": each,
            "log": log,
            "game": game,
            "seed": seed,
            "cluster": cluster,
            "sbatch": sbatch,
            "tasks": tasks,
            "max_jobs": max_jobs,
            "retries": retries,
            "detach": detach,
            "dry_run": dry_run,
        },
    )


def train(
    data: Name | Sequence[Name],
    *,
    out: Name,
    epochs: int | None = None,
    opening_plies: int | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    seed: int | None = None,
    force: bool = False,
    device: Value | None = None,
    model: Value | None = None,
    settings: Name | None = None,
    from_: Name | None = None,
    lambda_: float | None = None,
    rate: float | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Fit weights to games or to scored positions.

    data: Self-play data or run folders, or games and scored positions in any other format
    out: The weights file to write
    epochs: Passes over the data
    opening_plies: Do not train on the first N plies of games in other formats, for games
        that begin at random
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: that of the work being resumed, else a
        new one]
    force: Overwrite the output if it exists
    device: What trains
    model: The kind of evaluator [default: that of from; else that of the shipped weights,
        else pattern]
    settings: The trainer's settings, such as a changed copy of a run's training.toml
    from_: Go on from a weights file, a run folder's best, or default [default: from zero]
    lambda_: How far targets look ahead: 0 is a position's search score, 1 the game's result
        [default: 0.82 in Othello]
    rate: A factor on all learning rates [default: 1]
    """
    return _call.call(
        "train",
        threads,
        quiet,
        {
            "data": data,
            "out": out,
            "epochs": epochs,
            "opening_plies": opening_plies,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
            "seed": seed,
            "force": force,
            "device": device,
            "model": model,
            "settings": settings,
            "from": from_,
            "lambda": lambda_,
            "rate": rate,
        },
    )


def compare(
    runs: Name | Sequence[Name],
    *,
    anchor: Engine | Name | Sequence[Engine | Name] | None = None,
    milestones: int | None = None,
    games: int | None = None,
    html: Name | None = None,
    svg: Name | None = None,
    each: Engine | Name | None = None,
    log: Name | None = None,
    game: Game | Name | None = None,
    seed: int | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Rate several runs on one scale, and chart strength against games and CPU time.

    runs: Run folders of one game. Those that differ only in seed are taken together
    anchor: Another engine for all to play; may be repeated. The first is the zero of the
        scale
    milestones: Generations of each run to rate: the last, then the one with a third of its
        games, and so on
    games: Games in each match, rounded up to whole pairs
    html: Write a page with the charts
    svg: Write the chart of strength by CPU time
    each: Defaults for all engines, such as depth=4 or time=5ms
    log: Append the dialogue with outside programs to this file; - is stderr
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: a new one]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "compare",
        threads,
        quiet,
        {
            "runs": runs,
            "anchor": anchor,
            "milestones": milestones,
            "games": games,
            "html": html,
            "svg": svg,
            "each": each,
            "log": log,
            "game": game,
            "seed": seed,
            "force": force,
        },
    )


def rescore(
    data: Name | Sequence[Name],
    *,
    out: Name,
    engine: Engine | Name | None = None,
    endings: bool = False,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Score stored games again, with a deeper search or exact endings.

    data: Self-play data or run folders, or whole games in any other format. They are left
        as they are
    out: The folder for the games with their new scores. Running again resumes
    engine: The search [default: default,depth=6,exact=14,prune=4]
    endings: Only solve the endings, from the engine's exact=, and keep the earlier scores
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    """
    return _call.call(
        "rescore",
        threads,
        quiet,
        {
            "data": data,
            "out": out,
            "engine": engine,
            "endings": endings,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
        },
    )


def label(
    files: Name | Sequence[Name],
    *,
    out: Name,
    to: Value | None = None,
    engine: Engine | Name | None = None,
    solve: bool = False,
    all_moves: bool = False,
    min_empties: int | None = None,
    max_empties: int | None = None,
    unique: bool = False,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Score any positions by a search or by solving, for a trainer.

    files: Games or positions in any format; every position of a game is scored
    out: The file to write, packed if it ends in .gz
    to: Its format [default: by the ending of its name]
    engine: The search that scores [default: default,depth=6]
    solve: Give the result of perfect play
    all_moves: Score every move, not only the best
    min_empties: Keep only positions with at least N empty cells
    max_empties: Keep only positions with at most N empty cells
    unique: Drop positions that repeat an earlier one, also when turned or mirrored
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "label",
        threads,
        quiet,
        {
            "files": files,
            "out": out,
            "to": to,
            "engine": engine,
            "solve": solve,
            "all_moves": all_moves,
            "min_empties": min_empties,
            "max_empties": max_empties,
            "unique": unique,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
            "force": force,
        },
    )


def rate(
    results: Name | Sequence[Name],
    *,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    anchor: Value | Sequence[Value] | None = None,
    anchor_elo: float | Sequence[float] | None = None,
    csv: Name | None = None,
    html: Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Rate the players of match folders, games or tables of results.

    results: Match folders or folders of them, games with names in any format, or CSV files
        with the columns black, white and margin (Black's final lead)
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    anchor: A player whose rating is fixed; may be repeated. Each interval is then that of
        the difference to these players [default: the mean rating is 0]
    anchor_elo: The rating of each anchor in turn [default: 0 for a single one]
    csv: Write the list as CSV
    html: Write one self-contained page with a chart and the cross table
    force: Overwrite the output if it exists
    """
    return _call.call(
        "rate",
        threads,
        quiet,
        {
            "results": results,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "anchor": anchor,
            "anchor_elo": anchor_elo,
            "csv": csv,
            "html": html,
            "force": force,
        },
    )


def stats(
    *,
    pairs: Value | None = None,
    wdl: Value | None = None,
    sprt: Value | None = None,
    sprt_model: Value | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Work out Elo and a sequential test from counts of results.

    pairs: The pairs in which the first engine took 0, ½, 1, 1½ and 2 points
    wdl: Its wins, draws and losses, for games that were not played in pairs
    sprt: Test whether the first engine leads by ELO0 (H0) or by ELO1 (H1), such as 0,10.
        These are normalised Elo, unless sprt_model says otherwise
    sprt_model: The unit of the two bounds
    alpha: The chance of accepting H1 when H0 is true
    beta: The chance of accepting H0 when H1 is true
    """
    return _call.call(
        "stats",
        threads,
        quiet,
        {
            "pairs": pairs,
            "wdl": wdl,
            "sprt": sprt,
            "sprt_model": sprt_model,
            "alpha": alpha,
            "beta": beta,
        },
    )


def openings(
    *,
    count: int | None = None,
    engine: Engine | Name | None = None,
    out: Name | None = None,
    force: bool = False,
    game: Game | Name | None = None,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Make balanced openings, of which no two are mirror images.

    count: How many to make; a longer list begins with the shorter one
    engine: The engine that judges which are level, such as runs/hex,depth=6 [default: the
        one that `match` uses]
    out: The file to write, a transcript on each line [default: stdout]
    force: Overwrite the output if it exists
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    seed: The seed of all random choices [default: a new one]
    """
    return _call.call(
        "openings",
        threads,
        quiet,
        {"count": count, "engine": engine, "out": out, "force": force, "game": game, "seed": seed},
    )


def analyze(
    files: Name | Sequence[Name] | None = None,
    *,
    only: Value | None = None,
    imposed: int | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    moves: Value | None = None,
    position: Value | None = None,
    seed: int | None = None,
    engine: Engine | Name | None = None,
    html: Name | None = None,
    csv: Name | None = None,
    kifu: Name | None = None,
    puzzles: Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Show where games were won and lost.

    files: Games or positions: transcripts, WTHOR, PGN, GGF, SGF, OBF and more; folders too,
        - is stdin
    only: Only these of the files' games, counting from 1: 7, 10-20 or 10-
    imposed: The first N plies were given to the players, as the 8 of an XOT game, and are
        nobody's mistakes [default: what the file says]
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    moves: Moves from the start or from position, such as f5d6c3
    position: The cells in reading order (X, O or -), then the side to move
    seed: The seed that places black-hole's hole [default: a new one]
    engine: The weights and the effort, such as runs/othello,depth=12,exact=24 [default: the
        shipped weights, a few seconds a game, Othello's last 20 empty cells exactly]
    html: Also write a page with a graph and diagrams; - prints only that
    csv: Also write a table with a row for each move; - prints only that
    kifu: Also draw one game's numbered discs as SVG; - prints only that
    puzzles: With player, also write the worst moments as positions in OBF; - prints only
        that
    force: Overwrite the output if it exists
    """
    return _call.call(
        "analyze",
        threads,
        quiet,
        {
            "files": files,
            "only": only,
            "imposed": imposed,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
            "moves": moves,
            "position": position,
            "seed": seed,
            "engine": engine,
            "html": html,
            "csv": csv,
            "kifu": kifu,
            "puzzles": puzzles,
            "force": force,
        },
    )


def solve(
    file: Name | None = None,
    *,
    game: Game | Name | None = None,
    moves: Value | None = None,
    position: Value | None = None,
    all_moves: bool = False,
    wld: bool = False,
    weights: Name | None = None,
    hash: int | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Find the result of perfect play.

    file: Positions or games in any format. Of a game, the first position with a stored
        exact score is solved, as in WTHOR, else the last [default: the given position, else
        the start]
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    moves: Moves from the start or from position, such as f5d6c3
    position: The cells in reading order (X, O or -), then the side to move
    all_moves: Score every move, not only the best
    wld: Only tell a win (+1) from a draw (0) from a loss (-1), which is faster
    weights: The weights that order the moves; they change the time, never the score
        [default: the shipped ones, if the game has any]
    hash: The size of the hash table [default: 16 to 256, by the number of empty cells]
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    """
    return _call.call(
        "solve",
        threads,
        quiet,
        {
            "file": file,
            "game": game,
            "moves": moves,
            "position": position,
            "all_moves": all_moves,
            "wld": wld,
            "weights": weights,
            "hash": hash,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
        },
    )


def accuracy(
    file: Name,
    *,
    engine: Engine | Name | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Measure an engine's errors on solved positions.

    file: Positions with their exact scores, as in OBF, or games with exact scores, as in
        WTHOR
    engine: The engine and its limits [default: default,depth=4,exact=0]
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    """
    return _call.call(
        "accuracy",
        threads,
        quiet,
        {
            "file": file,
            "engine": engine,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
        },
    )


def build_book(
    files: Name | Sequence[Name],
    *,
    out: Name,
    plies: int | None = None,
    min_games: int | None = None,
    engine: Engine | Name | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Make a book of the openings of some games, and score it by search.

    files: Files or folders with games in any format, self-play data included
    out: The book to write
    plies: How many plies of each game to take
    min_games: Keep the positions that occur in at least N games
    engine: The search that scores them [default: default,depth=8]
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "book build",
        threads,
        quiet,
        {
            "files": files,
            "out": out,
            "plies": plies,
            "min_games": min_games,
            "engine": engine,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
            "force": force,
        },
    )


def grow_book(
    book: Name,
    *,
    time: Value,
    engine: Engine | Name | None = None,
    out: Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Add the most promising positions that a book lacks, for a given time.

    book: The book
    time: How long to search, such as 90s or 2h
    engine: The weights that scored the book. Others, or other limits, score all of it anew
        [default: default, with the book's limits]
    out: The book to write [default: the same file]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "book grow",
        threads,
        quiet,
        {"book": book, "time": time, "engine": engine, "out": out, "force": force},
    )


def export_book(
    book: Name,
    *,
    out: Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Write a book as text, with a row for each position.

    book: The book
    out: The CSV file to write; - is stdout
    force: Overwrite the output if it exists
    """
    return _call.call("book export", threads, quiet, {"book": book, "out": out, "force": force})


def balance(
    *,
    game: Game | Name | None = None,
    engine: Engine | Name | None = None,
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Say whether a board is fair, and solve it if it is small.

    game: The game: a name from `outflank games` with options, or a board file [default:
        that of the engine, else othello]
    engine: The strongest play; weaker settings of it play too [default:
        default,nodes=10000]
    games: The games at each strength [default: 500, or fewer if they are long]
    seed: The seed of all random choices [default: a new one]
    """
    return _call.call(
        "balance", threads, quiet, {"game": game, "engine": engine, "games": games, "seed": seed}
    )


def show_book(
    book: Name,
    *,
    game: Game | Name | None = None,
    moves: Value | None = None,
    position: Value | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """List a book's moves in a position, with their scores and results.

    book: The book
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    moves: Moves from the start or from position, such as f5d6c3
    position: The cells in reading order (X, O or -), then the side to move
    """
    return _call.call(
        "book show",
        threads,
        quiet,
        {"book": book, "game": game, "moves": moves, "position": position},
    )


def info(
    files: Name | Sequence[Name],
    *,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Say what files and folders hold, and check them.

    files: Weights or default, books, run, match or tuning folders, or games and positions
        in any format
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    """
    return _call.call(
        "info",
        threads,
        quiet,
        {
            "files": files,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
        },
    )


def convert(
    files: Name | Sequence[Name],
    *,
    to: Value,
    out: Name | None = None,
    min_empties: int | None = None,
    max_empties: int | None = None,
    unique: bool = False,
    sample: Value | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    seed: int | None = None,
    game: Game | Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Write games or positions in another format.

    files: Files or folders with games or positions
    to: The format to write
    out: The file to write, packed if it ends in .gz; - is stdout
    min_empties: Keep only positions with at least N empty cells
    max_empties: Keep only positions with at most N empty cells
    unique: Drop games or positions that repeat an earlier one, also when turned or mirrored
    sample: Keep a random part of what is left: a count such as 1000, or a share such as
        0.01
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    seed: The seed of sample [default: a new one]
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "convert",
        threads,
        quiet,
        {
            "files": files,
            "to": to,
            "out": out,
            "min_empties": min_empties,
            "max_empties": max_empties,
            "unique": unique,
            "sample": sample,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "seed": seed,
            "game": game,
            "force": force,
        },
    )


def export(
    weights: Name,
    *,
    out: Name,
    game: Game | Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Write weights as safetensors, with what another engine needs to use them.

    weights: A weights file, a run folder for its best, or default
    out: The folder for weights.safetensors, description.json and two files more
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    force: Overwrite the output if it exists
    """
    return _call.call(
        "export", threads, quiet, {"weights": weights, "out": out, "game": game, "force": force}
    )


def import_(
    folder: Name, *, out: Name, force: bool = False, threads: int | None = None, quiet: bool = False
) -> Report:
    """Make weights of safetensors, such as those of a network that was trained elsewhere.

    folder: A folder with description.json and weights.safetensors, as `export` writes them.
        Tensors in floating point are in the game's own unit, such as discs
    out: The weights file to write
    force: Overwrite the output if it exists
    """
    return _call.call("import", threads, quiet, {"folder": folder, "out": out, "force": force})


def status(folder: Name, *, threads: int | None = None, quiet: bool = False) -> Report:
    """Say how far the work in a folder is, and whether it is running.

    folder: A folder of selfplay, match, tournament, tune or learn
    """
    return _call.call("status", threads, quiet, {"folder": folder})


def verify(
    paths: Name | Sequence[Name], *, threads: int | None = None, quiet: bool = False
) -> Report:
    """Compare every checksum, and name what is damaged or missing.

    paths: Folders of selfplay, match, tournament or learn, folders of those, chunks,
        weights or books
    """
    return _call.call("verify", threads, quiet, {"paths": paths})


def check_engine(
    engine: Engine | Name,
    *,
    game: Game | Name | None = None,
    log: Name | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Try a program's GTP or NBoard protocol, and say what is wrong with it.

    engine: The program, at a level where it answers within 10 s: 'gtp=COMMAND' or
        'nboard=COMMAND'
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    log: Append the dialogue with outside programs to this file; - is stderr
    """
    return _call.call("check-engine", threads, quiet, {"engine": engine, "game": game, "log": log})


def show(
    *,
    game: Game | Name | None = None,
    moves: Value | None = None,
    position: Value | None = None,
    seed: int | None = None,
    svg: Name | None = None,
    force: bool = False,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Draw a position and list its legal moves.

    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    moves: Moves from the start or from position, such as f5d6c3
    position: The cells in reading order (X, O or -), then the side to move
    seed: The seed that places black-hole's hole [default: a new one]
    svg: Also draw it as an SVG picture; - prints only the picture
    force: Overwrite the output if it exists
    """
    return _call.call(
        "show",
        threads,
        quiet,
        {
            "game": game,
            "moves": moves,
            "position": position,
            "seed": seed,
            "svg": svg,
            "force": force,
        },
    )


def perft(
    depth: int,
    *,
    game: Game | Name | None = None,
    moves: Value | None = None,
    position: Value | None = None,
    seed: int | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Report:
    """Count the move sequences of a given length, to check or time the rules.

    depth: The length in plies. A pass is a ply, and a game that ends earlier counts once
    game: The game: a name from `outflank games` with options, or a board file [default:
        what the files say, else othello]
    moves: Moves from the start or from position, such as f5d6c3
    position: The cells in reading order (X, O or -), then the side to move
    seed: The seed that places black-hole's hole [default: a new one]
    """
    return _call.call(
        "perft",
        threads,
        quiet,
        {"depth": depth, "game": game, "moves": moves, "position": position, "seed": seed},
    )


def games(*, threads: int | None = None, quiet: bool = False) -> Report:
    """List the games and their options."""
    return _call.call("games", threads, quiet, {})


def bench(*, threads: int | None = None, quiet: bool = False) -> Report:
    """Search fixed positions, to time the machine and to see whether the search changed."""
    return _call.call("bench", threads, quiet, {})


def batches(
    data: Name | Sequence[Name],
    *,
    size: int | None = None,
    epochs: int | None = None,
    held_out: bool = False,
    symmetries: bool = False,
    lambda_: float | None = None,
    weights: Name | None = None,
    opening_plies: int | None = None,
    player: Value | None = None,
    event: Value | None = None,
    date: Value | None = None,
    skip_invalid: bool = False,
    game: Game | Name | None = None,
    seed: int | None = None,
    quiet: bool = False,
) -> Batches:
    """Stream any data that `train` reads as shuffled batches of NumPy arrays.

    data: Self-play data or run folders, or games and scored positions in any other format
    size: The positions of a batch; the last may have fewer
    epochs: Passes over the data
    held_out: Give the part that `train` holds out for validation, and not the rest
    symmetries: Turn and mirror each position at random
    lambda_: The targets, from 0 for the search's scores to 1 for the games' results
        [default: as in train]
    weights: The weights whose patterns the features are [default: the shipped ones, else
        those of a new network]
    opening_plies: Leave out the first N plies of games in other formats
    player: Only the games of this player: the whole name, in any case and order of words
    event: Only the games of events whose names have these words
    date: Only the games of 2021, 2021-03 or 2021-03-14, or of a range such as 2019..2021-06
        or 2019..
    skip_invalid: Leave out and count invalid games and positions, instead of stopping at
        the first
    game: The game [default: what the files say, else othello]
    seed: The seed of the shuffles [default: a new one]
    """
    return _call.batches(
        quiet,
        {
            "data": data,
            "size": size,
            "epochs": epochs,
            "held_out": held_out,
            "symmetries": symmetries,
            "lambda": lambda_,
            "weights": weights,
            "opening_plies": opening_plies,
            "player": player,
            "event": event,
            "date": date,
            "skip_invalid": skip_invalid,
            "game": game,
            "seed": seed,
        },
    )
