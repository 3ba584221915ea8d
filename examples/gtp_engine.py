"""A minimal Othello engine for `outflank match`: it flips as many discs as it can.

outflank check-engine 'gtp=python3 examples/gtp_engine.py'
"""

import sys

Cell = tuple[int, int]
Board = dict[Cell, str]

# a1 is the top left cell.
CELLS = {f"{'abcdefgh'[x]}{y + 1}": (x, y) for y in range(8) for x in range(8)}
STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
START = {(3, 3): "w", (4, 4): "w", (3, 4): "b", (4, 3): "b"}
COMMANDS = ["protocol_version", "name", "version", "known_command", "list_commands"]
COMMANDS += ["quit", "boardsize", "clear_board", "play", "genmove"]


def flips(board: Board, color: str, move: str) -> list[Cell]:
    """The discs that a move turns: none if it is illegal."""
    if move not in CELLS or CELLS[move] in board:
        return []
    turned: list[Cell] = []
    for dx, dy in STEPS:
        run, (x, y) = [], CELLS[move]
        while board.get((x := x + dx, y := y + dy), color) != color:
            run.append((x, y))
        if (x, y) in board:
            turned += run
    return turned


def play(board: Board, color: str, move: str) -> bool:
    """Plays a move if it is legal. Passes are not sent, so a colour may move twice."""
    turned = flips(board, color, move)
    if turned:
        board.update(dict.fromkeys([*turned, CELLS[move]], color))
    return bool(turned)


def answer(board: Board, words: list[str]) -> str:
    """The reply to a command. A ValueError is a refusal."""
    match words:
        case ["protocol_version"]:
            return "2"
        case ["name"]:
            return "Example"
        case ["version"]:
            return "1"
        case ["known_command", name]:
            return str(name in COMMANDS).lower()
        case ["list_commands"]:
            return "\n".join(COMMANDS)
        case ["boardsize", "8"] | ["clear_board"]:
            board.clear()
            board.update(START)
        case ["boardsize", _]:
            raise ValueError("unacceptable size")
        case ["play", color, move]:
            if move != "pass" and not play(board, color[0], move):
                raise ValueError("illegal move")
        case ["genmove", color]:
            best = max(CELLS, key=lambda move: len(flips(board, color[0], move)))
            return best if play(board, color[0], best) else "pass"
        case _ if words != ["quit"]:
            raise ValueError("unknown command")
    return ""


def main() -> None:
    board = dict(START)
    for line in sys.stdin:
        if not (words := line.lower().split()):
            continue
        number = words.pop(0) if words[0].isdigit() else ""
        try:
            reply = f"={number} {answer(board, words)}"
        except ValueError as error:
            reply = f"?{number} {error}"
        # An empty line ends the reply, and without the flush it would never arrive.
        print(reply, end="\n\n", flush=True)
        if words == ["quit"]:
            break


if __name__ == "__main__":
    main()
