"""Rows of ratings as a user wrote them, checked and in one spelling."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...study.rating_files.columns import named
from ...study.table import JoinedTable, TextTable
from ...study.values import is_blank, normal_value, read_count
from ...tables.records import RATER_KINDS, RATING_STATUSES
from .layout import Say
from .scales import spelling

BLOCK = ["suite", "rubric"]
RESPONSE = ["suite", "item", "model", "sample", "session", "turn"]
RATING = [*RESPONSE, "rubric", "criterion", "rater", "round"]
ROUNDS = {"": "independent", "adjudicated": "adjudication"} | {
    name: name for name in ("independent", "adjudication", "settled")
}


@dataclass(frozen=True)
class RatingsFile:
    """`frame` has the columns of `RATING`, and value, status, rater_kind, design, weight, cluster, response and row."""

    table: TextTable
    frame: pd.DataFrame


def recode(column: "pd.Series[str]", change: Callable[[str], str]) -> "pd.Series[str]":
    """Each distinct text is changed once, however many rows have it."""
    given = pd.Categorical(column)
    changed = pd.Categorical([change(text) for text in given.categories])
    return pd.Series(changed.take(given.codes), column.index)


def checked(table: TextTable, given: pd.DataFrame, raters: Sequence[str], say: Say) -> RatingsFile:
    frame = given.assign(value=recode(given["value"], spelling)).rename(columns={"response": "text"})
    blank = pd.Series("", frame.index, "category")
    frame = frame.assign(**{name: blank for name in (*RATING, "status", "rater_kind", "design") if name not in frame})
    if "criterion" not in given:
        frame["criterion"] = recode(blank, lambda _: "value")
    frame["status"] = _statuses(frame).astype("category")
    frame = frame[frame["status"] != ""]
    if frame.empty:
        raise InputError(f"{table.name} holds no ratings: every value is blank.")

    def refuse(wrong: "pd.Series[bool]", column: str, problem: str) -> None:
        if wrong.any():
            first = frame[wrong].iloc[0]
            raise InputError(f"{table.place(first['row'])}: {problem.format(column, str(first[column])[:40])}")

    for name in ("item", "model", "rater", "criterion"):
        if name in given and (name != "model" or (frame[name] != "").any()):
            refuse(frame[name] == "", name, "'{}' is empty. Fill it in, or delete the row.")
    for name in ("model", "rater", "criterion", *BLOCK):
        frame[name] = _one_spelling(frame[name], lambda text: _plain(text).casefold().rstrip("."))
    frame["item"] = _one_spelling(frame["item"], _plain)  # letter case can tell two ids apart
    for name in ("sample", "session", "turn"):
        counts = recode(frame[name], lambda text: "1" if is_blank(text) else str(read_count(text)))
        refuse(counts == "None", name, "{} is '{}'. Use a whole number.")
        frame[name] = counts
    rounds = recode(frame["round"], lambda text: ROUNDS.get(normal_value(text), "?"))
    refuse(rounds == "?", "round", "{} is '{}'. Use 'independent' or 'adjudication'.")
    kinds = recode(frame["rater_kind"], lambda text: normal_value(text).replace("-", "_").replace(" ", "_"))
    refuse(~kinds.isin(["", *RATER_KINDS]), "rater_kind", f"{{}} is '{{}}'. Use one of: {', '.join(RATER_KINDS)}.")
    frame = frame.assign(round=rounds, rater_kind=kinds, design=recode(frame["design"], normal_value))

    if (queued := frame["design"] == "queue").any():
        say(f"Labels of the review queue, which are left out: {queued.sum():,}.")
        frame = frame[~queued]
    weighted = frame["design"].isin(["sample", "unrecorded"]) & ("weight" in frame)
    weight = pd.to_numeric(recode(frame.get("weight", frame["design"]), normal_value).astype(str), errors="coerce")
    refuse(weighted & ~(np.isfinite(weight) & (weight > 0)), "weight", "{} is '{}'. Use a number above 0.")
    if weighted.any():
        say("Labels are weighted by the column `weight`.")
    elif "weight" in frame:
        say("The column `weight` is not used. It counts on rows whose `design` is `sample`.")
    frame["weight"] = weight.where(weighted)

    if raters:
        known = list(frame["rater"].unique())
        frame = frame[frame["rater"].isin([named(name, known, "rater", table.name) for name in raters])]
    frame = _without_repeats(table, frame, say)
    frame["response"] = frame.groupby(RESPONSE, observed=True).ngroup()
    frame["cluster"] = _clusters(frame, say).astype("category")
    return RatingsFile(table, frame)


def _statuses(frame: pd.DataFrame) -> "pd.Series[str]":
    """Blank where the row is no rating at all."""
    of_value = recode(frame["value"], lambda value: value if value in ("", "unsure", "not_applicable") else "ok")
    stated = recode(frame["status"], lambda text: text if text in RATING_STATUSES and text != "ok" else "")
    return of_value.astype(str).where(of_value != "", stated.astype(str))


def _one_spelling(names: "pd.Series[str]", key: Callable[[str], str]) -> "pd.Series[str]":
    """`Ann` and `ann` are one rater, under the commoner spelling."""
    usual: dict[str, str] = {}
    for name in names.value_counts().index:
        usual.setdefault(key(name), name)
    return recode(names, lambda name: usual[key(name)])


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split())


def _without_repeats(table: TextTable, frame: pd.DataFrame, say: Say) -> pd.DataFrame:
    rating = frame.groupby(RATING, observed=True).ngroup()
    if not (again := rating.duplicated()).any():
        return frame
    answer = recode(frame["value"], lambda value: {"1": "yes", "0": "no"}.get(value, value))
    conflicting = again & ~pd.concat([rating, answer, frame["status"]], axis=1).duplicated()
    if conflicting.any():
        later, earlier = frame[conflicting].iloc[0], frame[rating == rating[conflicting].iloc[0]].iloc[0]
        other = table.place(earlier["row"])
        other = other if isinstance(table, JoinedTable) else other.removeprefix(f"{table.name}, ")
        raise InputError(
            f"{table.place(later['row'])} conflicts with {other}: "
            f"{later['rater']} gives item {later['item']} both '{earlier['value'][:40]}' and '{later['value'][:40]}' "
            f"on {later['criterion']} ({conflicting.sum():,} conflicting in all). Delete one, or tell the responses "
            "apart with a column model, sample or turn, or by repeating --item-column."
        )
    say(f"Repeated ratings, which count once: {again.sum():,}.")
    return frame[~again]


def _clusters(frame: pd.DataFrame, say: Say) -> "pd.Series[str]":
    """All of an item's rows go together, by its first `cluster`, or else its first `prompt`."""
    item = frame.groupby(["suite", "item"], observed=True).ngroup()
    cluster = "item " + frame["item"].astype(str)
    for name in ("prompt", "cluster"):
        if name in frame:
            given = frame[name].astype(str).replace("", None)
            first = given.loc[frame.sort_values(["session", "turn", name]).index].groupby(item).transform("first")
            cluster = (f"{name} " + first.reindex(frame.index)).fillna(cluster)
    if cluster.nunique() < frame["item"].nunique():
        say(f"Items with the same prompt or cluster are resampled together: {cluster.nunique():,} clusters.")
    return cluster
