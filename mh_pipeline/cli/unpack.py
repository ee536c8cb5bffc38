"""`mh unpack`."""

from importlib.metadata import version
from pathlib import Path

import click

from .common import say


@click.command("unpack", short_help="Check an archive of `mh export`, and unpack it as a study.")
@click.argument("source", metavar="FILE.zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path))
def command(source: Path, target: Path) -> None:
    """Check an archive of `mh export` against its hashes, and unpack it as a study in DIR."""
    from ..tasks.unpack import unpack_study

    manifest = unpack_study(source, target)
    click.echo(target)
    say(f"All {len(manifest.files)} files match their hashes. The exported results are in {target / 'results'}.")
    if (theirs := manifest.packages.get("mh-pipeline")) != version("mh-pipeline"):
        say(f"Warning: mh {theirs} wrote it. Its built-in suites and statistics may differ from this version's.")
    if code := [name for name in manifest.files if name.endswith(".py")]:
        say(f"Warning: it holds Python code ({', '.join(code)}), which a run without --offline may execute.")
    if manifest.calls:
        say(f"`mh -C {target} run --offline` rebuilds the tables{'' if manifest.labels else ', without any labels'}.")
    else:
        say("It holds no calls, so a run asks the models again.")
