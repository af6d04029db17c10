"""The one training loop: seeded, resumable, and the same for every model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from irisdesk.domain.errors import BadInputError
from irisdesk.domain.job import UNWATCHED, Job

_CHECKPOINT_EVERY = 100


@dataclass(frozen=True)
class Run:
    out: Path
    steps: int
    seed: int
    job: Job = UNWATCHED


@dataclass(frozen=True)
class Task:
    name: str
    network: nn.Module
    loss: Callable[[np.random.Generator], torch.Tensor]
    """Draws a batch with the generator and gives its loss."""
    optimizer: torch.optim.Optimizer
    rate: Callable[[float], float]
    """The learning rate, given the share of the steps that is done."""
    observe: Callable[[int], dict[str, float]] = lambda _step: {}
    """Further figures to keep with a step's loss."""


def warm_cosine(peak: float) -> Callable[[float], float]:
    return lambda done: peak * min(1, 0.02 + done / 0.03) * (0.505 + 0.495 * math.cos(math.pi * done))


def forward(network: nn.Module, batch: np.ndarray) -> torch.Tensor:
    """Run a batch, in half precision where the processor has it, which trains about twice as fast."""
    inputs = torch.from_numpy(batch).contiguous(memory_format=torch.channels_last)
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
        return network(inputs).float()


def train(task: Task, run: Run) -> list[dict[str, float]]:
    """Train to the last step, from the checkpoint in `run.out` if there is one. Gives each step's figures."""
    run.out.mkdir(parents=True, exist_ok=True)
    checkpoint = run.out / f"{task.name}.checkpoint"
    task.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    history = _resume(task, run, checkpoint) if checkpoint.exists() else []
    for step in range(len(history), run.steps):
        # Seeding each step makes a resumed run the same as an unbroken one.
        rng = np.random.default_rng([run.seed, step])
        torch.manual_seed(int(rng.integers(2**31)))
        for group in task.optimizer.param_groups:
            group["lr"] = task.rate(step / run.steps)
        task.network.train()
        loss = task.loss(rng)
        task.optimizer.zero_grad()
        loss.backward()
        task.optimizer.step()
        task.network.eval()
        history.append({"loss": loss.item(), **task.observe(step)})
        if len(history) % _CHECKPOINT_EVERY == 0:
            _save(task, run, checkpoint, history)
        run.job.step(len(history), run.steps)
    _save(task, run, checkpoint, history)
    task.network.eval()
    return history


def _save(task: Task, run: Run, checkpoint: Path, history: list[dict[str, float]]) -> None:
    state = {"network": task.network.state_dict(), "optimizer": task.optimizer.state_dict()}
    partial = checkpoint.with_suffix(".partial")
    torch.save({**state, "history": history, "plan": (run.steps, run.seed)}, partial)
    partial.replace(checkpoint)


def _resume(task: Task, run: Run, checkpoint: Path) -> list[dict[str, float]]:
    state = torch.load(checkpoint)
    if state["plan"] != (run.steps, run.seed):
        raise BadInputError(
            f"{checkpoint} is from a run with other steps or another seed. Delete it, or choose another folder."
        )
    task.network.load_state_dict(state["network"])
    task.optimizer.load_state_dict(state["optimizer"])
    return state["history"]
