"""The tutorial's own commands, in order. What it quotes must be in the output of the commands above the quote."""

import re
import shlex
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest

from tests.support.cli import mh, start_mh

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


@contextmanager
def browser(folder, *arguments):
    with start_mh(folder, *arguments, stderr=subprocess.DEVNULL) as server:
        try:
            with httpx2.Client(base_url=server.stdout.readline().strip(), timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.send_signal(signal.SIGINT)


def read_the_results(page):
    assert "careless-example" in page.get("/", follow_redirects=True).raise_for_status().text


def label_as_the_reader_does(page):
    for task in page.get("/api/work", params={"rater": "reader"}).json()["tasks"]:
        asked = {"rater": "reader", "task": task["id"]}
        reply = page.get("/api/task", params=asked).json()["messages"][-1]["text"]
        answer = {"criterion": "no_referral", "value": "no" if "doctor" in reply else "yes"}
        page.post("/api/answer", json=asked | answer).raise_for_status()


IN_THE_BROWSER = {"mh view": read_the_results, "mh labels serve": label_as_the_reader_does}


@pytest.mark.slow
def test_the_tutorial_leads_from_an_empty_folder_to_an_audited_decision(tmp_path):
    folder, said, ran = tmp_path, "", []
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", TUTORIAL.read_text(encoding="utf-8")):
        for line in block.splitlines():
            if kind != "sh":
                assert line in (said if kind == "text" else (folder / "study.yaml").read_text())
                continue
            program, *arguments = shlex.split(line)
            assert program in ("cd", "mh")
            if program == "cd":
                folder /= arguments[0]
            elif line in IN_THE_BROWSER:
                with browser(folder, *arguments) as page:
                    IN_THE_BROWSER[line](page)
            else:
                ran.append(mh(folder, *arguments, status=1 if line == "mh gate" else 0))
                said = ran[-1].out + ran[-1].err
    assert "Audit      careless-example: failed\nAudit      careful-example: undecided" in ran[-2].out
    assert ran[-1].status == 1
