"""Train Outflank's own architecture in PyTorch, import it, and measure its Elo at full speed.

python own_architecture.py GAMES [EPOCHS]

It takes the patterns of the shipped weights, and none of their numbers.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

import outflank

WIDTH = 16
FOLDER = Path("own-architecture")


def spread(lanes: Tensor) -> Tensor:
    """From the 8 lanes that an odd group takes, the lane that each of a whole row takes."""
    still = torch.arange(8).expand_as(lanes)
    groups = [8 * group + (lanes if group % 2 else still) for group in range(WIDTH // 8)]
    return torch.cat(groups, dim=-1)


class Network(nn.Module):
    """The `squared` network of docs/export.md, in discs."""

    def __init__(self) -> None:
        super().__init__()
        description = json.loads((FOLDER / "description.json").read_text())
        ties = {name: it.long() for name, it in load_file(FOLDER / "ties.safetensors").items()}
        self.parameter, self.lanes = ties["parameter"], spread(ties["lanes"])
        self.output_lanes = spread(ties["output_lanes"])
        counts = [list(range(8))] * len(description["count_offsets"])
        self.moves = spread(torch.tensor([it["lanes"] for it in description["instances"]] + counts))
        self.stages, self.points = description["stages"], description["anchors"]

        parameters = int(self.parameter.max()) + 1
        self.patterns = nn.Parameter(torch.zeros(parameters, self.points))
        self.rows = nn.Parameter(0.02 + 0.05 * torch.randn(parameters, WIDTH))
        self.output = nn.Parameter(0.1 * torch.randn(self.points, WIDTH))

    def forward(self, features: Tensor, stage: Tensor) -> Tensor:
        parameter = self.parameter[features]
        lanes = self.lanes[features].gather(2, self.moves.expand(len(features), -1, -1))
        rows = nn.functional.embedding(parameter, self.rows).gather(2, lanes)
        active = rows.sum(dim=1).clamp(0, 16) ** 2
        by_phase = nn.functional.embedding_bag(parameter, self.patterns, mode="sum")
        by_phase = by_phase + active @ self.output[:, self.output_lanes].T
        place = stage[:, None] * (self.points - 1) / self.stages
        shares = (1 - (place - torch.arange(self.points)).abs()).clamp(min=0)
        return (shares * by_phase).sum(dim=1)

    @torch.no_grad()
    def clip(self) -> None:
        """Keeps the numbers to what the integers of play can hold."""
        self.rows.clamp_(-3.9, 3.9)
        self.output.clamp_(-3.9, 3.9)

    @torch.no_grad()
    def tensors(self) -> dict[str, Tensor]:
        return {
            "patterns": self.patterns[self.parameter].T.contiguous(),
            "rows": self.rows[self.parameter].gather(1, self.lanes),
            "output": self.output[:, self.output_lanes].contiguous(),
        }


def main() -> None:
    games, epochs = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1
    torch.manual_seed(1)
    outflank.export("default", out=FOLDER, force=True)
    network = Network()
    optimizer = torch.optim.Adam(network.parameters(), lr=0.02, fused=True)

    def errors(batch: outflank.Batch) -> Tensor:
        features, stage = torch.from_numpy(batch.features), torch.from_numpy(batch.stage)
        return network.forward(features, stage) - torch.from_numpy(batch.target)

    for epoch in range(1, epochs + 1):
        for batch in outflank.batches(games, size=4096, seed=epoch):
            optimizer.zero_grad()
            torch.autograd.backward(errors(batch).square().mean())
            optimizer.step()
            network.clip()
        optimizer.param_groups[0]["lr"] /= 3
        with torch.no_grad():
            held_out = torch.cat([*map(errors, outflank.batches(games, held_out=True, seed=1))])
        print(
            f"epoch {epoch}: error of {held_out.square().mean() ** 0.5:.2f} discs on held-out games"
        )

    save_file(network.tensors(), FOLDER / "weights.safetensors")
    weights = outflank.import_(FOLDER, out="own.weights", force=True).weights
    for opponent in ("greedy", "default"):
        result = outflank.match(weights, opponent, each="depth=2", games=2000, seed=1)
        print(f"against {opponent}: {result.elo:+.0f} ± {result.elo_error:.0f} Elo")


if __name__ == "__main__":
    main()
