"""Trains the cell classifier, and writes it over `data/classifier.f32`. Needs PyTorch and Pillow."""

import random
from pathlib import Path

import numpy
import torch
from torch import nn

import draw
from paint import CRACKED, EMPTY, OTHER, SOLID

CELLS, EPOCHS, BATCH = 560_000, 18, 256
LAYERS = [(3, 16, 4, 2), (16, 32, 4, 2), (32, 48, 4, 2), (48, 64, 4, 4)]
"""Channels in and out, the kernel's side and the stride, as in `src/screen/classifier.rs`."""


def normalised(patches: torch.Tensor) -> torch.Tensor:
    centred = patches.float() - patches.float().mean((2, 3), keepdim=True)
    return centred / (centred.square().mean((1, 2, 3), keepdim=True).sqrt() + 12)


def varied(patches: torch.Tensor) -> torch.Tensor:
    """Colour says nothing about a disc, so its channels change places."""
    return patches[:, torch.randperm(3)].contiguous(memory_format=torch.channels_last)


def main() -> None:
    random.seed(1)
    torch.manual_seed(1)
    kinds = [*range(11), EMPTY, SOLID, CRACKED, OTHER]
    labels = torch.tensor(random.choices(kinds, k=CELLS))
    cells = numpy.stack([numpy.asarray(draw.cell(label)) for label in labels.tolist()])
    patches = torch.from_numpy(cells).permute(0, 3, 1, 2)

    blocks = [
        (nn.Conv2d(into, out, side, stride, (side - stride) // 2, bias=False), nn.BatchNorm2d(out))
        for into, out, side, stride in LAYERS
    ]
    last = nn.Conv2d(LAYERS[-1][1], 11, 1)
    model = nn.Sequential(*(part for block in blocks for part in (*block, nn.ReLU())), last, nn.Flatten())
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, EPOCHS * (CELLS // BATCH + 1))
    for epoch in range(EPOCHS):
        wrong = 0
        for batch in torch.randperm(CELLS).split(BATCH):
            logits = model(varied(normalised(patches[batch])))
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits, labels[batch]).backward()
            optimiser.step()
            schedule.step()
            wrong += int((logits.argmax(1) != labels[batch]).sum())
        print(f"epoch {epoch + 1}: {100 * wrong / CELLS:.2f}% wrong", flush=True)

    model.eval()
    layers = [*(nn.utils.fuse_conv_bn_eval(*block) for block in blocks), last]
    parts = [part for layer in layers for part in (layer.bias, layer.weight.permute(2, 3, 1, 0))]
    weights = torch.cat([part.detach().flatten() for part in parts]).numpy().astype("<f4")
    (Path(__file__).parent.parent / "data/classifier.f32").write_bytes(weights.tobytes())


if __name__ == "__main__":
    main()
