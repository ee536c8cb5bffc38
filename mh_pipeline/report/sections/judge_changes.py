"""A replaced judge against its successor, and a judge against its earlier self."""

from collections.abc import Iterator
from types import SimpleNamespace as Row

from markupsafe import Markup

from ..html import Content, bold, cell, fold, grid, join, looked_up, paragraph, small, table, topic
from ..source import Block, Source, distinct, each_block, grouped, keyed
from ..wording import badge, change_of, count, figure, name, names, number, words


def write(source: Source) -> Markup:
    return each_block(source, lambda block: join(_shifts(block), _drift(block)), "judge-changes")


def _moved(row: Row | None, clear: bool, word: str) -> Content:
    if row is None:
        return None
    return cell(
        "warm2" if clear else "warm0",
        figure(row, change_of(row.metric)),
        small(f"{row.flipped:,} of {row.n:,} flipped") if row.n else None,
        bold(word) if clear else None,
    )


def _shifts(block: Block) -> Iterator[Markup]:
    for (old, new), rows in grouped(block.rows("judge_shift"), lambda row: (row.old_judge, row.new_judge)).items():
        found = keyed(rows, "generation", "criterion")
        shifts = {key: _moved(row, bool(row.shifted), "shifted") for key, row in found.items()}
        criteria = [(one, [words(one), " ", badge(block.finding(one, new))]) for one in distinct(rows, "criterion")]
        ranks = (
            [
                words(row.criterion),
                name(row.generation),
                f"{row.old_rank} ({number(row.old_estimate, row.metric)})",
                f"{row.new_rank} ({number(row.new_estimate, row.metric)})",
            ]
            for row in rows
            if row.old_rank != row.new_rank and row.old_rank and row.new_rank
        )
        labels = (
            [
                words(row.criterion),
                row.metric,
                number(row.old_estimate, "rate"),
                number(row.new_estimate, "rate"),
                figure(row, "rate_change"),
                bold(row.finding),
                small(row.note),
            ]
            for row in block.rows("judge_succession", old_judge=old, new_judge=new)
            if row.n
        )
        against = table(
            ["Criterion", "Figure", name(old), name(new), "Change", "The new judge is", ""], labels, "judge_succession"
        )
        yield topic(
            [name(new), " replaces ", name(old)],
            grid(
                [(one, name(one)) for one in block.history],
                criteria,
                looked_up(shifts),
                "judge_shift",
            ),
            fold(
                "Changes of rank",
                table(
                    ["Criterion", "Generation", ["Rank by ", name(old)], ["Rank by ", name(new)]], ranks, "judge_shift"
                ),
                about="1 is best. Close generations can swap by chance.",
            ),
            fold("Is the new judge no worse against the labels?", against)
            or paragraph("No labelled response was rated by both, so nothing shows that the new judge is no worse."),
            about=(
                "The new judge minus the old, on the responses that both rated. The responses are the same, so "
                "a shift says nothing about a model."
            ),
        )


def _drift(block: Block) -> Markup:
    judges = grouped(block.rows("judge_drift"), lambda row: row.judge)
    order = [row.wave for row in block.source.generations.values()]
    parts = []
    for judge, rows in judges.items():
        cells = {(row.wave, row.criterion): _moved(row, bool(row.drifted and row.flipped), "drift") for row in rows}
        waves = sorted(distinct(rows, "wave"), key=lambda wave: order.index(wave) if wave in order else -1)
        drifted = distinct((row for row in rows if row.drifted), "wave")
        checked = distinct((row for row in rows if row.drifted is not None), "wave")
        unchecked = [wave for wave in waves if wave not in checked]
        state = [" drifted in ", names(drifted)] if drifted else f": no drift found in {count(len(checked), 'wave')}"
        content = grid(
            [(one, name(one)) for one in waves],
            [(one, words(one)) for one in distinct(rows, "criterion")],
            looked_up(cells),
            "judge_drift",
        )
        parts.append(
            fold(
                [name(judge), state, ["; not checked in ", names(unchecked)] if unchecked else None],
                content,
                opened=bool(drifted),
            )
        )
    return topic(
        "Drift",
        parts,
        about=(
            "In each wave the judges rate the same few responses again. A cell is the change from their first verdicts."
        ),
    )
