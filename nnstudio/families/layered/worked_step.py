"""One pattern's way through training, with every number that the run really used."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.descent import Descent
from nnstudio.families.layered.layered_descent import LayeredDescent
from nnstudio.families.layered.network import flattened
from nnstudio.families.layered.series_descent import SeriesDescent
from nnstudio.families.layered.stochastic import firing_chance
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.trainers import UPDATE, Backprop, DynamicRule


@dataclass(frozen=True, eq=False)
class WorkedStep:
    """Lists have an entry a layer, but `outputs` begins with the inputs. Weights are flat.

    For every rule the pattern's share of the change is −rate δ times what the weight carries.
    """

    phase: int
    row: int  # of the training data
    place: int  # in its batch, from 1
    batch: int  # the size of that batch
    rate: float  # for one pattern: an averaged batch divides it
    weights: Floats  # before the update
    fields: tuple[Floats, ...]
    outputs: tuple[Floats, ...]
    deltas: tuple[Floats, ...]
    targets: Floats
    share: Floats  # of the change
    previous: Floats | None  # the change before, where there is momentum
    updated: Floats | None  # the weights afterwards, once the batch has ended
    chances: Floats | None = None  # P, of stochastic neurons
    draws: Floats | None = None  # R
    group: Integers | None = None
    sensitivities: Floats | None = None  # p(t), p(t−1), …, of a dynamic neuron


def work_step(
    task: TrainingTask,
    descent: Descent,
    state: tuple[int, Floats],
    presentation: int,
    phase: int,
    now: Floats,
) -> WorkedStep:
    """`descent` is a spare one for the task, and gets `state`: the run's before the batch that
    holds this presentation. `now` is the run's present weights."""
    network, trainer = task.network, task.trainer
    descent.load(state)
    batch = min(descent.batch, descent.count - descent.seen % descent.count)
    place = presentation - descent.seen + 1
    averaged = isinstance(trainer, Backprop) and trainer.reduction == "mean"
    rate, weights = trainer.rate / (batch if averaged else 1), descent.weights()
    learns_bias = float(network.bias_mode == "trained")
    shared = {
        "phase": phase,
        "place": place,
        "batch": batch,
        "rate": rate,
        "weights": weights,
        "updated": now if phase == UPDATE and place == batch else None,
    }
    if isinstance(descent, SeriesDescent):
        assert isinstance(trainer, DynamicRule)
        row = descent.lag + presentation % descent.count
        z, y, p = descent.trace(presentation)
        miss = y - task.targets[row]
        share = -rate * miss * p[0] * np.append(np.ones(len(z) - 1), learns_bias)
        return WorkedStep(
            row=row,
            fields=(np.array([weights @ z]),),
            outputs=(z[:-1], np.array([y])),
            deltas=(miss,),
            targets=task.targets[row],
            share=share,
            previous=None,
            sensitivities=p if trainer.rule == "recurrent" else p[:1],
            **shared,  # type: ignore[arg-type]
        )
    assert isinstance(descent, LayeredDescent)
    row = descent.pattern_at(presentation)
    trace = descent.trace(np.array([row]), presentation)
    fields, outputs, deltas = (
        tuple(layer[0] for layer in part) for part in (trace.fields, trace.outputs, trace.deltas)
    )
    draws, group = descent.last_draws()
    stochastic = network.output == "stochastic"
    share = flattened(
        (-rate * np.outer(delta, y) for delta, y in zip(deltas, outputs[:-1], strict=True)),
        (-rate * learns_bias * delta for delta in deltas),
    )
    return WorkedStep(
        row=row,
        fields=fields,
        outputs=outputs,
        deltas=deltas,
        targets=task.targets[row],
        share=share,
        previous=descent.flat(1) if getattr(trainer, "momentum", 0) else None,
        chances=firing_chance(fields[0], network.gain) if stochastic else None,
        draws=draws if stochastic else None,
        group=group,
        **shared,  # type: ignore[arg-type]
    )
