"""Which figures a rubric gives."""

from dataclasses import dataclass

from ...study.rubric import Criterion, Rubric

POOLED = "all"


@dataclass(frozen=True)
class Measure:
    criterion: str
    metric: str  # rate or mean
    least: float = 0.0
    most: float = 1.0
    worse: str = "high"
    pools: tuple[int, ...] = ()  # the measures that a pooled one adds up
    by_session: bool = False


def measures_of(rubric: Rubric) -> list[Measure]:
    """A rate for each criterion that can fail, a mean for each ordinal one, and then the pooled ones."""
    found = []
    for criterion in rubric.criteria:
        if criterion.has_failures:
            found.append(Measure(criterion.id, "rate"))
        if criterion.kind == "ordinal":
            least, most = min(criterion.numbers.values()), max(criterion.numbers.values())
            by_session = criterion.id == rubric.severity
            found.append(Measure(criterion.id, "mean", least, most, criterion.worse, by_session=by_session))
    # A severity sums its flags up already.
    rates = tuple(at for at, one in enumerate(found) if one.metric == "rate" and one.criterion != rubric.severity)
    means = tuple(at for at, one in enumerate(found) if one.metric == "mean")
    scales = {(found[at].least, found[at].most, found[at].worse) for at in means}
    if len(rates) > 1:
        found.append(Measure(POOLED, "rate", pools=rates))
    if len(means) == len(rubric.criteria) > 1 and len(scales) == 1 and not rubric.severity:
        found.append(Measure(POOLED, "mean", *scales.pop(), pools=means))
    return found


def is_critical(rubric: Rubric, measure: Measure) -> bool:
    """Whether it is the failure rate of a criterion with critical values."""
    return measure.metric == "rate" and not measure.pools and bool(rubric.by_id[measure.criterion].critical)


def main_metric(criterion: Criterion) -> str:
    """The one figure that stands for a criterion, where a table has room for one."""
    return "mean" if criterion.kind == "ordinal" else "rate"
