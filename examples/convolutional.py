"""Train a small convolutional network in PyTorch on self-play games, and measure its Elo.

python convolutional.py GAMES [EPOCHS]
"""

import sys

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import outflank

CHANNELS = 32
# The network's output is a margin in units of so many discs.
DISCS = 16.0


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(nn.Conv2d(2, CHANNELS, 3, padding=1), nn.ReLU()),
            *(nn.Conv2d(CHANNELS, CHANNELS, 3), nn.ReLU()),
            *(nn.Conv2d(CHANNELS, CHANNELS, 3), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(CHANNELS * 4 * 4, 64), nn.ReLU(), nn.Linear(64, 1)),
        )

    def forward(self, planes: torch.Tensor) -> torch.Tensor:
        margins: torch.Tensor = DISCS * self.layers(planes)
        return margins


def main() -> None:
    games, epochs = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1
    torch.manual_seed(1)
    network = Network()
    optimizer = torch.optim.Adam(network.parameters(), lr=0.003)

    @torch.no_grad()
    def evaluate(planes: NDArray[np.float32]) -> NDArray[np.float32]:
        margins: NDArray[np.float32] = network(torch.from_numpy(planes)).numpy()
        return margins

    for epoch in range(1, epochs + 1):
        for batch in outflank.batches(games, size=256, symmetries=True, seed=epoch):
            margins = network(torch.from_numpy(batch.planes))[:, 0]
            loss = nn.functional.mse_loss(margins, torch.from_numpy(batch.target))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        optimizer.param_groups[0]["lr"] /= 3
        held_out = outflank.batches(games, held_out=True, seed=1)
        errors = np.concatenate([evaluate(it.planes)[:, 0] - it.target for it in held_out])
        print(f"epoch {epoch}: error of {np.sqrt(np.mean(errors**2)):.2f} discs on held-out games")

    # The same network for the command line: outflank match convolutional.onnx,depth=2 greedy
    example, shapes = (torch.zeros(2, 2, 8, 8),), ({0: torch.export.Dim("positions")},)
    torch.onnx.export(
        network.eval(), example, "convolutional.onnx", dynamic_shapes=shapes, verbose=False
    )

    mine = outflank.Engine("depth=2", evaluate=evaluate)
    for opponent in ("greedy", "default,depth=2"):
        result = outflank.match(mine, opponent, games=400, seed=1)
        print(f"against {opponent}: {result.elo:+.0f} ± {result.elo_error:.0f} Elo")


if __name__ == "__main__":
    main()
