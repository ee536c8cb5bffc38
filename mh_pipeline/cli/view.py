"""`mh view`."""

from contextlib import suppress

import click

from .common import current_study, say


@click.command("view")
@click.option("--port", type=click.IntRange(0, 65535), help="The port on this machine.  [default: 8770, or any free]")
def command(port: int | None) -> None:
    """Read the results in a browser. Each figure leads to its conversations. Ctrl-C stops it."""
    from .. import serving
    from ..view.app import USUAL_PORT, make_app
    from ..view.freshness import Freshness
    from ..warehouse.connect import open_warehouse

    study = current_study()
    with serving.listen(port, USUAL_PORT) as listening:
        say("Open this address. The pages follow each new run, and Ctrl-C stops them.")
        click.echo(f"http://127.0.0.1:{listening.getsockname()[1]}/")
        with suppress(KeyboardInterrupt):
            serving.serve(make_app(Freshness(study), lambda: open_warehouse(study.folder)), listening)
