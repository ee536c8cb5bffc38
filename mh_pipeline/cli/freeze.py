"""`mh freeze`."""

import click

from ..errors import InputError, MhError, choose_from
from .common import current_study, printable, say


@click.command("freeze")
@click.argument("names", metavar="[SUITE]...", nargs=-1)
@click.option("--offline", is_flag=True, help="Use only the rewrites in the call log.")
def command(names: tuple[str, ...], offline: bool) -> None:
    """Write rewritten vignettes to a file for clinicians to review.

    Each suite of vignettes gets suites/SUITE.prompts.csv, and runs use its prompts from then on. A prompt that is
    in the file is never replaced; empty its cell to have it filled in again.
    """
    import asyncio

    from ..dialogue.freeze import freeze
    from ..dialogue.records import Prompt
    from ..dialogue.rewrite import prompt_for
    from ..llm.request import Caller
    from ..stages.writer import with_writer

    study = current_study()
    suites = {name: suite for name, suite in study.suites.items() if suite.rewritten}
    if not suites:
        raise InputError("study.yaml has no suite of vignettes, so there are no rewritten prompts to freeze.")
    for name in names:
        if name not in suites:
            raise InputError(f"study.yaml has no suite of vignettes named '{name}'. {choose_from(name, suites)}")
    chosen = [suites[name] for name in dict.fromkeys(names or suites)]

    async def rewrite(caller: Caller) -> list[list[Prompt]]:
        return [
            await asyncio.gather(*(prompt_for(caller, study, suite, item) for item in suite.items.values()))
            for suite in chosen
        ]

    rewritten, problems = with_writer(
        study,
        "freeze",
        rewrite,
        lambda known: offline or all(each.status != "error" for suite in known for each in suite),
    )
    for problem in problems:
        say(problem)
    missing = 0
    for suite, prompts in zip(chosen, rewritten, strict=True):
        path = study.folder.frozen_prompts(suite.name)
        frozen = freeze(path, suite, prompts)
        click.echo(printable(f"{path}: {frozen.added} added, {frozen.kept} kept, {len(frozen.blank)} empty"))
        if frozen.backup:
            say(f"The file as it was saved is kept as {frozen.backup.name}.")
        for prompt in frozen.blank[:10]:
            say(f"{suite.name}, item {prompt.item}: {prompt.detail}")
        missing += len(frozen.blank)
    if missing:
        raise MhError(
            f"No prompt for {missing} of the vignettes. Write each in its row; or reword the vignette, or change the "
            "writer, and run `mh freeze` again."
        )
