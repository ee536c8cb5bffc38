import pytest

from tests.support.labelling_site import Site
from tests.support.labels import HARM, small_study


@pytest.fixture
def serve(tmp_path):
    sites = []

    def start(rows=None, criteria=(HARM,), invited=False, **options):
        sites.append(Site(small_study(tmp_path, rows, criteria, **options), invited=invited))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()
