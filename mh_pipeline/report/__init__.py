"""build/report.html: one page that needs no network, made from the warehouse alone and the same each time."""

from datetime import date
from pathlib import Path

from ..storage.atomic import write_text
from ..study.model import Study
from ..warehouse.connect import open_warehouse
from . import summary
from .page import render
from .source import Source


def write_report(study: Study) -> Path:
    with open_warehouse(study.folder) as connection:
        page = render(Source(study, connection))
    write_text(study.folder.report, page)
    return study.folder.report


def write_summary(study: Study, target: Path, today: date) -> None:
    with open_warehouse(study.folder) as connection:
        write_text(target, summary.render(Source(study, connection), today))
