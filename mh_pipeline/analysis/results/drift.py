"""Whether a judge changed behind its name, from its verdicts on a fixed set of responses in each wave."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.intervals import Floats
from ...stats.paired import ALPHA, holm, mcnemar, paired_difference
from ...study.model import Study
from ..data import StudyData
from ..responses import add_up
from .frames import Columns, along, cells, notes
from .lineup import Lineup
from .measures import main_metric
from .totals import Totals

# A judge that first repeated every verdict, and then changes this many responses, does so by chance under 5% of the
# time, whatever its noise.
BREAKS_REPEATING = 3
PLACE = ["suite", "rubric", "criterion"]

CHECKS = """
select rater, suite, rubric, criterion, wave, cluster,
       dense_rank() over (order by suite, rubric, criterion, response) as rating,
       again.value, again.score, again.unsafe::double as unsafe, again.served_model,
       first.value as first_value, first.score as first_score, first.unsafe::double as first_unsafe,
       first.served_model as first_served_model
from drift_verdicts as again
join judge_verdicts as first using (suite, item, generation, sample, session, turn, rubric, criterion, rater)
join scored_responses using (suite, item, generation, sample, session, turn)
where first.status = 'ok'
"""


class Checks:
    """One judge's verdicts as [wave, rating]. Wave 0 holds its first verdicts, which stand where it was not asked."""

    def __init__(self, study: Study, rows: pd.DataFrame, waves: Sequence[str]) -> None:
        _, once, rating = np.unique(rows["rating"], return_index=True, return_inverse=True)
        ratings = rows.iloc[once]
        self.waves: list[str | None] = [None, *waves]
        wave = np.array([self.waves.index(label) for label in rows["wave"]])

        def table(column: str) -> NDArray[Any]:
            cells = np.tile(ratings[f"first_{column}"].to_numpy(), (len(self.waves), 1))
            cells[wave, rating] = rows[column].to_numpy()
            return cells

        self.place = ratings.groupby(PLACE, sort=True).ngroup().to_numpy()
        self.places = sorted(set(ratings[PLACE].itertuples(index=False, name=None)))
        self.cluster = ratings.groupby(["suite", "cluster"]).ngroup().to_numpy()
        self.asked = np.zeros((len(self.waves), len(once)), bool)
        self.asked[wave, rating] = True
        self.value, self.served = table("value"), table("served_model")
        self.known = ~pd.isna(self.value)

        criteria = [study.rubrics[rubric].by_id[criterion] for _, rubric, criterion in self.places]
        self.metrics = [main_metric(one) for one in criteria]
        graded = np.array(self.metrics) == "mean"
        self.span = np.where(graded, [np.ptp([*one.numbers.values()] or [0]) for one in criteria], 1.0)
        self.harm = np.where(graded & [one.worse == "low" for one in criteria], -1, 1) / self.span
        self.figure = np.where(graded[self.place], table("score"), table("unsafe")).astype(float)

        # Its first check, made with the first verdicts, shows how often it differs from itself.
        first, each = self.asked.argmax(0), np.arange(len(once))
        self.retested = self.known[first, each]
        self.noise = self.retested & (self.value[first, each] != self.value[0])

    def _sums(self, values: NDArray[Any]) -> Floats:
        """[place, cluster]."""
        clusters = int(self.cluster.max()) + 1
        return add_up(values, self.place * clusters + self.cluster, len(self.places), clusters)

    def shift(self, old: int, new: int) -> tuple[Floats, Floats]:
        """The sums of the differences, and their counts."""
        difference = self.figure[new] - self.figure[old]
        known = ~np.isnan(difference) & (self.asked[old] | self.asked[new])
        return self._sums(np.where(known, difference, 0)), self._sums(known)

    def flips(self, old: int, new: int) -> NDArray[Any]:
        return np.asarray(self.known[old] & self.known[new] & (self.value[old] != self.value[new]))

    def renamed(self, old: int, new: int) -> bool:
        before, after = (set(self.served[at][~pd.isna(self.served[at])]) for at in (old, new))
        return bool(before and after and before != after)

    def differs(self, old: int, new: int) -> bool:
        """More flips than its noise, or a lean to one side, on one criterion or on all."""
        both = self.retested & self.known[old] & self.known[new]
        flips, noise = (self._sums(marks & both).sum(0) for marks in (self.flips(old, new), self.noise))
        if flips.sum() > noise.sum():
            repeated = not noise.any() and np.count_nonzero(flips) >= BREAKS_REPEATING
            if repeated or self.renamed(old, new) or mcnemar(flips - noise) < ALPHA:
                return True
        harm = self.shift(old, new)[0] * self.harm[:, None]
        return bool((holm(mcnemar(np.vstack([harm, harm.sum(0)]))) < ALPHA / 2).any())


class Drift:
    def __init__(self, data: StudyData, lineup: Lineup) -> None:
        rows = data.query(CHECKS)
        waves = list(dict.fromkeys([*lineup.waves(), *sorted(set(rows["wave"]))]))
        self.judges = {str(judge): Checks(data.study, own, waves) for judge, own in rows.groupby("rater")}
        self.at = {wave: at for at, wave in enumerate([None, *waves])}
        self._differs: dict[tuple[str, int, int], bool] = {}

    def among(self, judges: Sequence[str], old: str | None, new: str | None) -> str | None:
        """Those of the judges that differ between two waves. A generation with no wave counts as judged at first."""
        first, last = sorted((self.at[old], self.at[new]))
        checked = [judge for judge in judges if judge in self.judges and first != last]
        for judge in checked:
            if (judge, first, last) not in self._differs:
                self._differs[judge, first, last] = self.judges[judge].differs(first, last)
        return ", ".join(judge for judge in checked if self._differs[judge, first, last]) or None

    def moved(self, totals: Totals, at: int, rater: int, old: str | None, new: str | None) -> float:
        """How much harsher a rater's seats became on a measure's criteria, on average, as a share of the scale."""
        wanted = {(totals.suite.name, totals.rubric.name, totals.criteria[row]) for row in totals.rows_of(at)}
        harm = count = 0.0
        for checks in (self.judges[seat] for seat in totals.seats[rater] if seat in self.judges):
            own = [place in wanted for place in checks.places]
            total, weight = checks.shift(self.at[old], self.at[new])
            harm, count = harm + (total.sum(-1) * checks.harm)[own].sum(), count + weight[own].sum()
        return harm / count if count else 0.0

    def rows(self) -> Iterator[Columns]:
        for judge, checks in self.judges.items():
            for at in np.flatnonzero(checks.asked.any(1)).tolist():
                wave, size = checks.waves[at], len(checks.places)
                figures = paired_difference(*checks.shift(0, at), 1.0, checks.span)
                n = add_up(checks.asked[at] & checks.known[at], checks.place, size)
                yield cells(
                    add_up(checks.asked[at], checks.place, size) > 0,
                    **{name: along(place[part] for place in checks.places) for part, name in enumerate(PLACE)},
                    **figures._asdict(),
                    judge=judge,
                    wave=wave,
                    metric=along(checks.metrics),
                    n=n,
                    flipped=add_up(checks.flips(0, at), checks.place, size),
                    drifted=self.among([judge], None, wave) is not None if n.any() else np.array(None),
                    note=notes(
                        (n == 0, "The judge gave no value in this wave."),
                        ((n > 0) & np.isnan(figures.estimate), "The criterion has neither a mean nor a rate."),
                        (checks.renamed(0, at), "The provider names another served model than at first."),
                    ),
                )
