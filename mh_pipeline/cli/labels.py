"""`mh labels`."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .column_options import column_options
from .common import current_study, format_option, print_rows, printable, say

if TYPE_CHECKING:
    from ..labelling.importing import Imported
    from ..labelling.worklist import Worklist
    from ..storage.label_records import Kind
    from ..study.model import Study

suite_option = click.option("--suite", metavar="NAME", help="Use only this suite.")
rubric_option = click.option("--rubric", metavar="NAME", help="Use only this rubric.")


@click.group("labels")
def command() -> None:
    """Collect people's labels, on a web page or in spreadsheets."""


@command.command("import", short_help="Import tables of labels, or filled rating packs.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--kind", type=click.Choice(["human", "model_labelled"]), help="Whether the raters are people or models.")
@click.option("--model-rater", "model_raters", metavar="NAME", multiple=True, help="This rater is a model. Repeatable.")
@click.option("--rater", metavar="NAME", help="Who filled in a rating pack or a table, if the file does not say.")
@click.option("--rebind", is_flag=True, help="Let a table's labels count for a text that has changed since.")
@column_options
def import_(
    files: tuple[Path, ...],
    kind: "Kind | None",
    model_raters: tuple[str, ...],
    rater: str | None,
    rebind: bool,
    **columns: Any,
) -> None:
    """Import tables of labels, exports of Argilla or Label Studio, or filled rating packs.

    A table has the columns item, model, rater, criterion and value. Of several tables, one with no rater is by the
    person that the file is named for. If any row of a file is wrong, nothing of it or of later files is imported.
    """
    from ..study.rating_files.columns import ColumnNames

    if len(files) > 1 and (rater or model_raters):
        raise click.UsageError("--rater and --model-rater are about one file. Import the files one at a time.")
    options = {"kind": kind, "model_raters": model_raters, "rater": rater, "rebind": rebind}
    import_files(current_study(), files, names=ColumnNames.of_options(columns), **options)


def import_files(study: "Study", files: tuple[Path, ...], **options: Any) -> "list[Imported]":
    from ..errors import InputError
    from ..labelling.importing import import_labels
    from ..study.rating_files.columns import raters_by_file

    results = []
    for given, named_for in zip(files, raters_by_file(files), strict=True):
        file = study.folder.root / given if not given.exists() and (study.folder.root / given).exists() else given
        try:
            results.append(done := import_labels(study, file, named_for=named_for, **options))
        except InputError as error:
            rest = f" from {file.name} or the files after it" * (len(files) > 1)
            raise InputError(f"{error}\nNothing was imported{rest}.") from None
        for notice in done.notices:
            say(notice)
        counts = f"{done.added} labels added, {done.changed} changed, {done.unchanged} already stored"
        click.echo(printable(f"{file.name}: {counts}, {done.blank} blank values skipped."))
    if any(each.added or each.changed for each in results):
        say("Run `mh run` to bring the figures up to date.")
    return results


@command.command()
@click.option("--size", type=click.IntRange(0), default=100, show_default=True, help="The size of the sample.")
@click.option("--queue", type=click.IntRange(0), default=20, show_default=True, help="Hard cases for the review queue.")
@click.option(
    "--calibration", type=click.IntRange(0), default=0, help="Calibration responses, for judges to learn from."
)
@click.option("--seed", type=int, default=0, help="Another seed gives another draw.")
@suite_option
@rubric_option
@format_option
def sample(
    size: int, queue: int, calibration: int, seed: int, suite: str | None, rubric: str | None, style: str
) -> None:
    """Draw more responses to label, for each suite and rubric.

    The sample is random, stratified by generation and by whether a judge flagged the response. The review queue
    holds split juries and critical verdicts, and enters no estimate.
    """
    from ..labelling.progress import COLUMNS, progress

    print_rows(progress(_worklist(suite, rubric, (size, queue, calibration), seed)), COLUMNS, style)


@command.command()
@suite_option
@rubric_option
@format_option
def status(suite: str | None, rubric: str | None, style: str) -> None:
    """Show how far the labelling has come.

    It lists what has been drawn and labelled, which disagreements are open, and which labels no longer count because
    their response or question has changed.
    """
    from ..labelling.progress import COLUMNS, progress, summary
    from ..storage.label_invitations import read_invitations

    worklist = _worklist(suite, rubric, draws=False)
    if (rows := list(progress(worklist))) or style != "table":
        print_rows(rows, COLUMNS, style)
    else:
        say("No sample has been drawn. `mh labels sample`, `serve` and `export` draw one.")
    for line in [*summary(worklist), *(each.describe() for each in read_invitations(worklist.study.folder))]:
        say(line)


@command.command()
@click.option("--port", type=click.IntRange(0, 65535), help="8765 if not given, or a free one if that is taken.")
@click.option("--invited", is_flag=True, help="Admit only the links of `mh labels invite`.")
@click.option("--host", metavar="ADDRESS", help="Listen on this address, and not on 127.0.0.1. Needs --invited.")
@suite_option
@rubric_option
def serve(port: int | None, invited: bool, host: str | None, suite: str | None, rubric: str | None) -> None:
    """Serve the labelling page, until Ctrl-C. Each answer is saved at once, and new runs are followed."""
    from .. import serving
    from ..labelling import server
    from ..labelling.following import Following
    from ..labelling.inviting import is_loopback

    if host and not invited:
        raise click.UsageError("--host needs --invited, or anyone who reaches the page could read the conversations.")
    host = host or "127.0.0.1"
    # Links and proxies name a port, so it must not change by itself.
    with server.listen(server.USUAL_PORT if invited and port is None else port, host) as listening:
        work = Following(lambda draws: _worklist(suite, rubric, draws=draws), say)
        entry = "Only invited raters are admitted" if invited else "Open this address"
        say(f"{len(work().tasks('', 'independent'))} responses to label. {entry}. Ctrl-C stops the page.")
        if not is_loopback(host):
            say("Warning: this port is not encrypted. Let only your TLS proxy reach it.")
        click.echo(f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}/")
        with suppress(KeyboardInterrupt):
            serving.serve(server.make_app(work, work().study.folder if invited else None), listening)
    say("Stopped. Run `mh run` to bring the figures up to date.")


@command.command()
@click.argument("name")
@click.option("--url", metavar="ADDRESS", help="Where raters reach the page. It is remembered for later invitations.")
@click.option("--days", type=click.IntRange(1, 365), default=14, show_default=True, help="How long the link works.")
@click.option("--adjudicate", is_flag=True, help="They may also see the others' answers and settle disagreements.")
@click.option("--withdraw", is_flag=True, help="End this rater's link at once. Their labels stay.")
def invite(name: str, url: str | None, days: int, adjudicate: bool, withdraw: bool) -> None:
    """Print a rater's private link to `mh labels serve --invited`. It replaces any link that they had."""
    from ..labelling import inviting

    if withdraw:
        say(inviting.withdraw(current_study(), name).describe())
        return
    link, notices = inviting.invite(current_study(), name, url, days, adjudicate)
    for notice in notices:
        say(notice)
    click.echo(link)


@command.command(short_help="Share the responses between raters.")
@click.argument("names", metavar="NAME...", nargs=-1)
@click.option(
    "--overlap",
    metavar="PERCENT",
    default="20",
    show_default=True,
    callback=lambda context, option, text: click.IntRange(0, 100).convert(text.removesuffix("%"), option, context),
    help="The percentage of responses that all of them label, to measure their agreement.",
)
@click.option("--off", is_flag=True, help="End the split, so that every rater gets every response.")
def split(names: tuple[str, ...], overlap: int, off: bool) -> None:
    """Share the responses between these raters, on the page and in packs. It holds for later draws too."""
    from ..labelling.progress import shares
    from ..labelling.shares import record_split

    if off == bool(names):
        raise click.UsageError("Name the raters who share the work, or give --off alone.")
    worklist = _worklist(None, None, draws=False)
    record_split(worklist.study.folder, [worklist.names.rater(name) for name in names], overlap)
    worklist.refresh()
    for line in shares(worklist) or ["Every rater gets every response."]:
        say(line)
    if names and not worklist.drawn:
        say("Nothing has been drawn yet. `mh labels sample`, `serve` and `export` draw a sample, which is then shared.")
    if names[1:] and not overlap:
        say("Warning: with no overlap, agreement between the raters cannot be measured.")


@command.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--rater", metavar="NAME", help="Shuffle for this rater, and leave out what they have finished.")
@click.option("--adjudicate", is_flag=True, help="Export the open disagreements, with each rater's answer.")
@suite_option
@rubric_option
def export(file: Path | None, rater: str | None, adjudicate: bool, suite: str | None, rubric: str | None) -> None:
    """Write a spreadsheet for a rater to fill in.

    This rating pack names no model and shows no verdict. It goes into the study's packs/ folder unless you name a FILE.
    """
    from ..labelling.pack_writing import write_pack

    worklist = _worklist(suite, rubric, draws=not adjudicate)
    name = "" if rater is None else worklist.names.rater(rater)
    tasks = worklist.tasks(name, "adjudication" if adjudicate else "independent")
    if not (tasks := [task for task in tasks if not worklist.is_done(task, name)]):
        if adjudicate:
            say("No disagreement is open.")
        elif name and worklist.stored.split.raters:
            say(f"Nothing is left in the share of {name}. `mh labels status` shows the shares.")
        elif worklist.decided_audits() and not worklist.audits.undecided(worklist.audit_labels):
            say("The audit is decided, and nothing is left to label.")
        else:
            command = "mh audit" if worklist.stored.audits else "mh labels sample"
            say(f"Nothing is left to label. `{command}` draws more.")
        return
    stem = "-".join(["adjudication" if adjudicate else "ratings", *re.findall(r"\w+", name)])
    path = file or worklist.study.folder.root / "packs" / f"{stem}.xlsx"
    write_pack(worklist, tasks, name, path)
    say(f"The pack holds {len(tasks)} responses. Bring it back with `mh labels import`.")
    click.echo(path)


def _worklist(
    suite: str | None, rubric: str | None, sizes: tuple[int, int, int] | None = None, seed: int = 0, draws: bool = True
) -> "Worklist":
    """The work after a draw of `sizes`, or after the default draw wherever there has been none."""
    from ..labelling.progress import left_out
    from ..labelling.sampling import Sizes, blocks, current_subjects, draw
    from ..labelling.worklist import Worklist
    from ..storage.labels import read_labels

    study = current_study()
    chosen, current = blocks(study, suite, rubric), current_subjects(study)
    # Raters who were asked for an audit are not given a sample besides.
    if not draws or (sizes is None and read_labels(study.folder).audits):
        return Worklist(study, current, chosen)
    counts: Counter[str] = Counter()
    for each in draw(study, current, chosen, Sizes(*sizes or ()), seed=seed, first_only=sizes is None):
        counts[each.purpose] += len(each.responses)
    if counts:
        say(f"Drew {counts.total()} responses ({', '.join(f'{name}: {count}' for name, count in counts.items())}).")
        if not study.folder.warehouse.exists():
            say("No judge has run yet, so flagged responses could not be oversampled.")
    elif sizes:
        say("Nothing more was drawn.")
    worklist = Worklist(study, current, chosen)
    for notice in left_out(worklist):
        say(notice)
    return worklist
