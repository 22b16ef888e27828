"""The rates that the curvature of E allows."""

from nnstudio.core.messages import Message
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.data_traits import PASS_BUDGET
from nnstudio.families.layered.diagnosis.measurements import largest_curvature
from nnstudio.families.layered.remedy import Remedy, new_rate
from nnstudio.families.layered.task import TrainingTask


def largest_rate(task: TrainingTask, count: int | None = None) -> Work[float | None]:
    """At which an epoch's whole step is just stable. The task may be a sample of `count` rows."""
    if usual := task.trainer.usual_rate:
        return 5 * usual
    count = count or len(task.data)
    factor = task.trainer.rate_factor(count)
    if factor is None or task.network.output == "sign":
        return None
    sample = task.within(PASS_BUDGET)
    curvature = (yield from largest_curvature(sample.objective())) * count / len(sample.data)
    return 2 / curvature / factor if curvature > 1e-300 else None


def safe_rate(task: TrainingTask, count: int | None = None) -> Work[float | None]:
    """One that leaves room for the curvature to grow as the network learns."""
    if usual := task.trainer.usual_rate:
        return usual
    count = count or len(task.data)
    if (limit := (yield from largest_rate(task, count))) is None:
        return None
    # A small batch has a part of the curvature, but has it in fewer directions.
    batches = count / min(task.trainer.batch or count, count)
    if task.network.output == "stochastic":  # wrong draws shake it long before it is unstable
        limit /= 10
    return min(limit / 3 * max(1, batches / (4 * (task.network.sizes[0] + 1))), 1e6)


def with_fitting_rate(
    remedy: Remedy, remedied: TrainingTask, count: int | None = None
) -> Work[Remedy]:
    """With a new rate too, if the present one would not suit the task that the remedy makes."""
    rate, safe = remedied.trainer.rate, (yield from safe_rate(remedied, count))
    if rate is None or safe is None or safe / 10 <= rate <= 2 * safe:
        return remedy
    return remedy.then(
        new_rate("", lambda rate: Message("Also set the rate to {rate}.", rate=rate), safe)
    )
