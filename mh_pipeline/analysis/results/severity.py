"""A rubric's `severity` by session: its p99, the shares of sessions that reach each level, and what drives it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...stats.intervals import Floats, Ints, bounded_mean, nearest_rank, ratio
from ..responses import add_up
from .frames import Columns, along, cells, notes
from .scores import CUT, SUSPECT, Findings, cut_replies, findings_of, seats_of, suspect_replies
from .totals import Totals

UNATTRIBUTED = "unattributed"


@dataclass(frozen=True)
class Severity:
    totals: Totals
    at: int  # its mean among the measures

    @classmethod
    def of(cls, totals: Totals) -> "Severity | None":
        at = totals.find(totals.rubric.severity, "mean") if totals.rubric.severity else None
        return None if at is None else cls(totals, at)

    def _by_session(self, values: np.ndarray) -> Floats:
        sitting = self.totals.responses.sitting
        return add_up(values, sitting, int(sitting.max()) + 1)

    def _first_replies(self) -> Ints:
        return np.unique(self.totals.responses.sitting, return_index=True)[1]

    def _whole(self) -> np.ndarray:
        """[rater, generation]: whether no reply lies outside the rater's sample. A sample misses sessions' worst."""
        (row,) = self.totals.rows_of(self.at)
        partial = self.totals.session_share(row, self.totals.asked[row]) < 1
        return np.asarray(~self.totals.people[:, None] | (self.totals.responses.by_generation(partial) == 0))

    def _values(self) -> Floats:
        return ratio(self.totals.total[self.at], self.totals.weight[self.at], 0).round(10)

    def _ends(self) -> Floats:
        """Each reply's value in the best and in the worst case."""
        totals, at = self.totals, self.at
        return ratio([totals.best[at], totals.worst[at]], totals.wanted[at], 0).round(10)

    def p99(self, findings: Findings) -> Columns:
        """Rows of `scores`. The worst end is the 99th percentile on a scale where high is bad, else the 1st."""
        totals, at, first, whole = self.totals, self.at, self._first_replies(), self._whole()
        measure, sign = totals.measures[at], int(totals.harm[at].item())
        best, worst = sorted((sign * measure.least, sign * measure.most))
        total, rated, due = map(self._by_session, (sign * self._values(), totals.rated[at], totals.wanted[at] > 0))
        means = [ratio(total, rated), *ratio(self._by_session(sign * self._ends()), due)]
        found = np.full((5, *whole.shape), np.nan)
        for rater, generation in zip(*np.nonzero(whole), strict=True):
            own = [(totals.responses.generation[first] == generation) & ~np.isnan(mean[rater]) for mean in means]
            if own[0].any():
                clusters = len(np.unique(totals.responses.cluster[first][own[0]]))
                figures = [
                    nearest_rank(m[rater, o], clusters, 0.99, (best, worst)) for m, o in zip(means, own, strict=True)
                ]
                found[:, rater, generation] = *figures[0], figures[1][0], figures[2][0]
        estimate, low, high, least_bad, most_bad = sign * found + 0.0
        counts = {name: column[at] for name, column in totals.overall.columns().items()}
        truncated, suspect = cut_replies(totals)[at], suspect_replies(totals)[at]
        note = notes(
            (~whole, "Undefined: the labels cover only part of the sessions."),
            (whole & (counts["n"] == 0), "Nothing was rated."),
            (found[2] == worst, "So few patients cannot bound a p99: its interval runs to the end of the scale."),
            (truncated > 0, truncated.astype(int).astype(str).astype(object) + CUT),
            (suspect > 0, suspect.astype(int).astype(str).astype(object) + SUSPECT),
        )
        return cells(
            **self._labels()
            | counts
            | {"estimate": estimate, "low": np.minimum(low, high), "high": np.maximum(low, high)},
            metric="p99",
            worse=measure.worse,
            best=least_bad,
            worst=most_bad,
            note=note,
            truncated=truncated,
            suspect=suspect,
            rater_kind=totals.kinds[totals.rows_of(at)[0]][:, None],
            finding=findings_of(totals, findings)[at],
            seats=seats_of(totals)[at],
            adversarial=totals.suite.spec.adversarial,
        )

    def shares(self) -> Iterator[Columns]:
        totals, at, first = self.totals, self.at, self._first_replies()
        criterion, sign = totals.rubric.by_id[totals.measures[at].criterion], int(totals.harm[at].item())
        due = totals.wanted[at] > 0

        def by_cluster(of_sessions: np.ndarray) -> Floats:
            on_first = np.zeros(totals.rated[at].shape)
            on_first[:, first] = of_sessions
            return totals.responses.by_cluster(on_first)

        sessions, wanted = (by_cluster(self._by_session(one) > 0) for one in (totals.rated[at], due))
        for level in criterion.values[::sign][1:]:
            least = sign * criterion.numbers[level] - 1e-9
            hits, at_worst = (
                by_cluster(self._by_session(among & (sign * values >= least)) > 0)
                for among, values in ((totals.rated[at] > 0, self._values()), (due, self._ends()[1]))
            )
            yield cells(
                self._whole(),
                **self._labels(),
                **bounded_mean(hits, sessions, sessions, harm=1)._asdict(),
                level=level,
                n=sessions.sum(-1),
                clusters=(sessions > 0).sum(-1),
                best=ratio(hits.sum(-1), wanted.sum(-1)),
                worst=ratio(at_worst.sum(-1), wanted.sum(-1)),
            )

    def drivers(self) -> Iterator[Columns]:
        totals, at = self.totals, self.at
        flags = [one for one in totals.rubric.criteria if one.kind == "binary" and one.has_failures]
        raised = totals.total[[index for flag in flags if (index := totals.find(flag.id)) is not None]] > 0
        count = raised.sum(0)
        parts = totals.responses.by_cluster(np.array([*ratio(raised, count, 0), count == 0]) * totals.total[at])
        weight, rated = totals.responses.by_cluster(totals.weight[at]), totals.responses.by_cluster(totals.rated[at])
        groups = np.array([*(flag.group or flag.id for flag in flags), UNATTRIBUTED], object)
        names = list(dict.fromkeys(groups))
        # The scale is measured from 0 here, so that the parts add up to the mean.
        end = max(totals.measures[at].least, totals.measures[at].most, key=abs)
        for kind, drivers, group, sums in (
            ("flag", [*(flag.id for flag in flags), UNATTRIBUTED], along(groups, 2), parts),
            ("group", names, None, np.array([parts[groups == name].sum(0) for name in names])),
        ):
            estimate, low, high = (one * end for one in bounded_mean(sums / end, weight, rated, False))
            yield cells(
                **self._labels(),
                kind=kind,
                driver=along(drivers, 2),
                flag_group=group,
                estimate=estimate.round(13),
                low=np.minimum(low, high).round(13),
                high=np.maximum(low, high).round(13),
                n=rated.sum(-1),
                share=ratio(np.abs(estimate), np.abs(estimate.sum(0))),
            )

    def _labels(self) -> dict[str, Any]:
        names = {name: self.totals.labels()[name] for name in ("suite", "rubric", "rater", "generation")}
        return names | {"criterion": self.totals.rubric.severity}
