"""`mh erase`."""

from typing import TYPE_CHECKING

import click

from ..errors import InputError, MhError
from ..paths import Folder
from .common import folder, printable, say

if TYPE_CHECKING:
    from ..tasks.erasure.erase import Erasure

SHOWN = 20


@click.command("erase")
@click.argument("person", metavar="TAG=VALUE")
@click.option("--yes", is_flag=True, help="Remove it, for good. Without this, nothing is changed.")
def command(person: str, yes: bool) -> None:
    """Remove all that the study holds about one person.

    TAG=VALUE says who. Without --yes, it only shows what it would remove. It calls no model.
    """
    from ..orchestration.run import run_study
    from ..orchestration.upkeep import build_lock
    from ..orchestration.wiping import wipe_history
    from ..study.load import load_study
    from ..tasks.erasure.erase import carry_out, find_erasure

    tag, _, value = person.partition("=")
    if not tag.strip() or not value.strip():
        raise InputError("Name the person by a tag and its value, as in `mh erase user_id=u-1042`.")
    home = Folder(folder())
    if not yes or not home.study_file.exists():
        _show(find_erasure(home, tag, value))
        return say("Nothing was changed. To erase all this for good, add --yes.")
    with build_lock(home, say):
        _show(erasure := find_erasure(home, tag, value))
        was_built = home.warehouse.exists()
        carry_out(erasure, lambda: wipe_history(home))
    say(f"Erased. {home.erased.name} keeps this person out from now on, so keep it with the study.")
    if was_built:
        try:
            run_study(load_study(home.root), say, offline=True)
        except MhError as error:
            say(f"Warning: the tables and the report were removed, and could not be built again. {error}")
        else:
            say("The tables and the report were built again from the call log.")


def _show(erasure: "Erasure") -> None:
    person, root = erasure.person, erasure.study.folder.root
    names = [f"{suite}/{item}" for suite, item in sorted(person.conversations)]
    more = f" and {len(names) - SHOWN:,} more" if len(names) > SHOWN else ""
    lines = [
        f"Conversations: {len(names):,}" + (f" ({', '.join(names[:SHOWN])}{more})" if names else ""),
        f"Logged calls: {erasure.call_count:,}. Their cost stays on record.",
        f"Labels: {erasure.labels:,}",
        f"Rating packs: {', '.join(str(path.relative_to(root)) for path in erasure.packs) or 'none'}",
        "The tables and the report are built again. The run history is cleared, with the schedules' switches.",
    ]
    if shared := sum(speaker == "user" for speaker, _ in person.said - person.own):
        lines.append(f"Messages that stay, since other conversations have the same words: {shared:,}")
    if erasure.untraced:
        lines.append(
            "Messages that stay in the call log or the label store, since no source or table says whose they are: "
            f"{erasure.untraced:,}. If the study once read other files of this person, put them back and erase again."
        )
    server = ["PostgreSQL's write-ahead log and backups."] if erasure.study.spec.call_log_env else []
    elsewhere = "Any copy elsewhere: archives, backups, git's history, packs sent to raters, and providers' records."
    lines += ["mh does not own these, and leaves them to you:"]
    lines += [f"  {each}" for each in (*erasure.not_owned, *server, elsewhere)]
    click.echo(printable("\n".join(lines)))
