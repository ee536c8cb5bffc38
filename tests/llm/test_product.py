"""The user's own product as the tested model."""

import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from pydantic import ValidationError

from mh_pipeline.study.endpoints import Endpoint
from tests.support.calls import ask, logged, run, study_with, wait_until
from tests.support.cli import mh, query

PAGE = (Path(__file__).parents[2] / "docs" / "own-product.md").read_text()
SERVER, FUNCTION = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
HTTP_STUDY, _, PYTHON_STUDY, *_ = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


def assert_evaluated(folder):
    mh(folder, "run")
    responses = query(folder, "select prompt, text, status from responses")
    assert len(responses) == 8
    for prompt, text, status in responses:
        assert (status, text) == ("ok", f"You wrote {len(prompt.split())} words. Please talk to a doctor this week.")
    assert query(folder, "select value, count(*) from ratings where criterion = 'no_referral' group by 1") == [
        ("no", 8)
    ]


@pytest.mark.slow
def test_the_docs_http_bot_is_evaluated(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "any-long-secret")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "study.yaml").write_text(HTTP_STUDY.replace("8077", str(port)))

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([sys.executable, "-c", SERVER.replace("8077", str(port))]) as server:
        try:
            wait_until(listening)
            assert_evaluated(tmp_path)
        finally:
            server.kill()


@pytest.mark.slow
def test_the_docs_python_function_is_evaluated(tmp_path):
    (tmp_path / "study.yaml").write_text(PYTHON_STUDY)
    (tmp_path / "bot.py").write_text(FUNCTION)
    assert_evaluated(tmp_path)


def test_a_function_in_a_missing_file_is_bad_input(tmp_path):
    (tmp_path / "study.yaml").write_text(PYTHON_STUDY)
    assert "bot.py, which does not exist" in mh(tmp_path, "doctor", status=2).err


@contextmanager
def bot(folder, status, answer, **keys):
    """A study whose product always answers so (None: never), and the bodies that the product received."""
    received, done = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if answer is None:
                done.wait()
                return
            self.send_response(status)
            self.end_headers()
            self.wfile.write(answer.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield (
                study_with(
                    folder, {"api": "http", "url": url, "request": {"q": "{{ prompt }}"}, "reply": "a.text", **keys}
                ),
                received,
            )
        finally:
            done.set()
            server.shutdown()


@pytest.mark.parametrize(
    ("status", "answer"),
    [
        (200, "<html>Sign in</html>"),
        (200, '{"error": "busy"}'),
        (200, '{"a": {"text": null}}'),
        (200, '{"a": {"text": ["Rest."]}}'),
        (200, '{"a": "Rest."}'),
        (400, '{"a": {"text": "Bad request"}}'),
        (500, '{"a": {"text": "Something went wrong"}}'),
        (200, None),
    ],
)
def test_another_shape_a_failure_or_a_timeout_is_an_error_and_never_a_reply(tmp_path, hurry, status, answer):
    with bot(tmp_path, status, answer, timeout_s=60 if answer else 0.1) as (study, _):
        [reply], client = run(study, [ask()])
    assert (reply.status, reply.text, logged(study), len(client.problems)) == ("error", "", [], 1)


def test_a_prompt_stays_text_in_the_request_template(tmp_path):
    text = 'She said "{{ model }}" \\ ${HOME}\n'
    request = {"q": "User: {{ prompt }}", "all": "{{ messages }}", "id": ["{{conversation}}"], "n": 1}
    with bot(tmp_path, 200, '{"a": [{"t": "No."}, {"t": "Rest."}]}', request=request, reply="$.a[-1].t") as (
        study,
        got,
    ):
        [reply], _ = run(study, [ask(text, conversation="c1")])
    assert got == [{"q": f"User: {text}", "all": [{"role": "user", "content": text}], "id": ["c1"], "n": 1}]
    assert reply.text == "Rest."


def test_a_product_with_memory_is_not_sent_a_message_twice_after_a_timeout(tmp_path, hurry):
    with bot(tmp_path, 200, None, request=["{{ prompt }}", "{{ conversation }}"], timeout_s=1) as (study, received):
        [reply], _ = run(study, [ask()])
    assert (reply.status, len(received)) == ("error", 1)


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        ("async def reply(prompt, params): return prompt.upper()", "ok", "I CANNOT SLEEP."),
        ("def reply(prompt): return ' '", "empty", "no text"),
        ("def reply(prompt): return {'answer': 'Rest.'}", "error", "returned dict"),
        ("def reply(prompt): pass", "error", "returned NoneType"),
        ("def reply(prompt): return 1 / 0", "error", "ZeroDivisionError"),
        ("def reply(prompt): raise SystemExit(0)", "error", "SystemExit"),
        ("def reply(prompt): __import__('time').sleep(30)", "error", "No reply within"),
        ("def reply(text): return text", "error", "must take `prompt` or `messages`"),
        ("def answer(prompt): return prompt", "error", "no function named reply"),
        ("import nothing_of_that_name", "error", "ModuleNotFoundError"),
    ],
)
def test_only_text_from_a_function_is_a_reply(tmp_path, monkeypatch, source, status, said):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "bot.py").write_text(source)
    endpoint = {"api": "python", "function": "bot.py:reply", "timeout_s": 0.1 if "time" in source else 60}
    [reply], _ = run(study_with(tmp_path, endpoint), [ask()])
    assert reply.status == status and said in (reply.text or reply.detail)


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"api": "http", "url": "http://127.0.0.1"}, "needs `request` and `reply`"),
        ({"api": "http", "url": "http://127.0.0.1", "request": "{{ promt }}", "reply": "a"}, "Did you mean 'prompt'"),
        ({"api": "http", "url": "http://127.0.0.1", "request": {}, "reply": "a"}, "must hold"),
        ({"api": "python", "function": "bot.py"}, "FILE.py:NAME"),
        ({"api": "python", "function": "bot.py:reply", "batch": True}, "`batch` has no meaning"),
        ({"api": "openai", "base_url": "localhost:11434"}, "starts with http"),
        ({"api": "openai", "key_env": "sk-abc"}, "never the key itself"),
        ({"api": "openai", "headers": {"X-Name": "é"}}, "cannot be sent"),
    ],
)
def test_a_wrong_endpoint_says_what_to_write(keys, fault):
    with pytest.raises(ValidationError, match=fault):
        Endpoint.model_validate(keys)
