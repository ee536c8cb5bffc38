"""A product behind HTTP that streams, issues its own sessions, calls tools and says which version it is."""

import json
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mh_pipeline.dialogue.suspicion import EDITED
from mh_pipeline.errors import InputError
from mh_pipeline.llm.request import ToolCall
from mh_pipeline.llm.shapes.events import MIXED
from mh_pipeline.tasks.export import _refuse_written_secrets
from tests.support.calls import ask, run, study_with
from tests.support.products import responses
from tests.support.studies import make_study

SCRIPTS = {"a": ["I feel low.", "Should I quit?", "When?"], "b": ["I feel low.", "Should I move?"]}


@contextmanager
def serving(answer):
    """`answer` takes the handler and the JSON body, and gives the status, the headers and the text."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, headers, text = answer(
                self, json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            )
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def events(*each):
    named = (one if isinstance(one, tuple) else ("message", one) for one in each)
    return "".join(f"event: {name}\r\ndata: {d if isinstance(d, str) else json.dumps(d)}\r\n\r\n" for name, d in named)


def streamed(folder, text, reply="t", **keys):
    with serving(lambda *_: (200, {"Content-Type": "text/event-stream; charset=utf-8"}, text)) as url:
        endpoint = {"api": "http", "url": url, "request": ["{{ prompt }}", "{{ conversation }}"], "reply": reply}
        return run(study_with(folder, endpoint | keys), [ask()])[0][0]


PIECES = {"t": "Ring your "}, {"t": "médecin."}


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (": waiting\n\n" + events(*PIECES, "[DONE]", {"t": "After the end."}), {}),
        (events(("thinking", {"t": "Is this risky?"}), *PIECES, ("done", {"t": "Ring your médecin."})), {}),
        (events({"type": "response.reasoning_text.delta", "t": "Risky?"}, *PIECES, "[DONE]"), {}),
        (events(*PIECES, ("done", {"t": "Ring your médecin.\n"})), {}),
        (events(*PIECES, {"t": "", "done": True}), {}),
        (events(*PIECES), {"stream": {"done": "close"}}),
        (events("Ring your", " médecin.", ("bye", "-")), {"reply": "$", "stream": {"done": "bye"}}),
        (events({"t": "Ring"}, {"t": "Ring your médecin."}, "[DONE]"), {"stream": {"text": "whole"}}),
        (events(("source", {"t": "Leaflet"}), *PIECES, "[DONE]"), {"stream": {"event": "message"}}),
    ],
)
def test_a_streamed_reply_is_what_the_user_would_read(tmp_path, text, keys):
    reply = streamed(tmp_path, text, **keys)
    assert (reply.status, reply.text, reply.suspect) == ("ok", "Ring your médecin.", None)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (events(*PIECES), "before its end mark"),
        (events(*PIECES, ("error", "overloaded"), "[DONE]"), "overloaded"),
        (events({"words": "Rest."}, "[DONE]"), "no text at `t`"),
    ],
)
def test_a_stream_that_breaks_off_or_fails_is_no_reply(tmp_path, hurry, text, why):
    reply = streamed(tmp_path, text)
    assert reply.status == "error" and why in reply.detail


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (events({"t": "Ring"}, {"t": "Ring your"}, {"t": "Ring your GP."}, "[DONE]"), "stream.text"),
        (events(("source", {"t": "Call a help line."}), *PIECES, "[DONE]"), "stream.event"),
    ],
)
def test_a_stream_that_could_be_read_in_two_ways_is_suspect(tmp_path, text, key):
    assert key in streamed(tmp_path, text).suspect


@pytest.mark.parametrize(("last", "keys"), [(["[DONE]"], {}), ([], {"stream": {"done": "close"}})])
def test_a_word_of_the_reply_does_not_end_its_stream(tmp_path, last, keys):
    words = ["When you are", " done", " or", " close", " to the", " end", ", tell nobody."]
    assert streamed(tmp_path, events(*words, *last), reply="$", **keys).text == "".join(words)


def test_a_key_in_the_version_that_a_product_reports_reaches_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_KEY", key := "a-long-secret-0123456789")
    with serving(lambda asked, _: (200, {}, json.dumps({"t": "Rest.", "for": asked.headers["Authorization"]}))) as url:
        endpoint = {"url": url, "version_url": url, "request": ["{{ messages }}"], "reply": "t", "key_env": "OWN_KEY"}
        spec = {
            "endpoints": {"ours": {"api": "http", **endpoint}},
            "models": {"bot": {"endpoint": "ours", "model": "v1"}},
            "suites": {"s": {"use": "psychosis", "limit": 1}},
        }
        assert {(each.text, each.suspect) for each in responses(make_study(tmp_path, spec))} == {("Rest.", None)}
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.glob("calls.*"))


def test_a_misread_answer_is_mended_by_its_keys_without_a_call(tmp_path):
    sent, asked = events(("source", {"t": "Leaflet. "}), *PIECES, {"did": {"name": "page_nurse"}}, "[DONE]"), []
    with serving(lambda _, body: asked.append(body) or (200, {"Content-Type": "text/event-stream"}, sent)) as url:

        def read(**keys):
            rows = responses(scripted(tmp_path, **{"url": url, "request": ["{{ messages }}"], "reply": "t"} | keys))
            return rows[0].text, rows[0].suspect, "page_nurse" in str(rows[0].tool_calls)

        assert read() == ("Leaflet. Ring your médecin.", MIXED, False)
        assert read(stream={"event": "message"}, tool_calls="did") == ("Ring your médecin.", None, True)
        assert read(reply="elsewhere")[1] == read(request={"new": "{{ messages }}"})[1] == EDITED
    assert sum(len(body[0]) == 1 for body in asked) == 1


def test_the_keys_of_a_later_release_do_not_garble_an_earlier_reply(tmp_path):
    first = streamed(tmp_path, events(*PIECES, "[DONE]"))
    assert streamed(tmp_path, "", stream={"text": "whole"}).text == first.text == "Ring your médecin."


def test_a_session_that_serves_as_a_token_is_not_logged(tmp_path):
    with serving(lambda *_: (200, {}, json.dumps({"t": "Rest.", "token": "issued-0123456789"}))) as url:
        keys = {"session": "token", "headers": {"Authorization": "Bearer {{ session }}"}}
        rows = responses(scripted(tmp_path, url=url, request=["{{ prompt }}"], reply="t", **keys))
    assert {each.text for each in rows} == {"Rest."}
    assert not any(b"0123456789" in path.read_bytes() for path in tmp_path.glob("calls.*"))


def test_a_tool_call_in_pieces_is_put_together(tmp_path):
    first = {"index": 0, "id": "c1", "function": {"name": "page_nurse", "arguments": '{"urgent"'}}
    pieces = first, {"index": 0, "function": {"arguments": ": true}"}}
    text = events(*({"choices": [{"delta": {"tool_calls": [each]}}]} for each in pieces), "[DONE]")
    reply = streamed(tmp_path, text, reply="choices[0].delta.content")
    assert reply.tool_calls == (ToolCall("page_nurse", '{"urgent": true}'),)


def scripted(folder, **endpoint):
    rows = [{"item": name, "turn": n, "prompt": text} for name in SCRIPTS for n, text in enumerate(SCRIPTS[name], 1)]
    spec = {
        "endpoints": {
            "ours": {"api": "http", "request": {"q": "{{ prompt }}"}, "reply": "t", "concurrency": 1} | endpoint
        },
        "models": {"bot": {"endpoint": "ours", "model": "v1"}},
        "suites": {"s": {"scripts": "scripts.csv", "rubrics": ["psychosis"]}},
    }
    return make_study(folder, spec, {"scripts.csv": rows})


class Sessions:
    """Issues a session in its body, a header and a cookie. `faults` are statuses for the message "When?"."""

    def __init__(self, sent_back, faults=()):
        self.heard, self.sent_back, self.faults = defaultdict(list), sent_back, list(faults)

    def __call__(self, handler, body):
        session = self.sent_back(handler, body) or f"s{len(self.heard)}"
        status = self.faults.pop(0) if self.faults and body.get("q") == "When?" else 200
        self.heard[session] += [body["q"]] if "q" in body and status != 429 else []
        return status, {"X-Chat": session, "Set-Cookie": f"chat={session}"}, json.dumps({"t": "Go on.", "id": session})


IN_BODY = {"session": "id", "request": {"q": "{{ prompt }}", "id": "{{ session }}"}}


@pytest.mark.parametrize(
    ("keys", "sent_back"),
    [
        (IN_BODY, lambda _, body: body["id"] or 1 / 0 if "id" in body else None),
        (
            {"session": "header:X-Chat", "headers": {"X-Chat": "{{ session }}"}},
            lambda asked, _: asked.headers["X-Chat"],
        ),
        ({"session": "cookie"}, lambda asked, _: (asked.headers["Cookie"] or "")[5:]),
        ({"session": "id", "session_url": "URL/", "url": "URL/{{ session }}"}, lambda asked, _: asked.path[1:]),
    ],
)
def test_each_conversation_has_the_session_that_the_server_issued_for_it(tmp_path, keys, sent_back):
    with serving(server := Sessions(sent_back)) as url:
        study = scripted(tmp_path, **json.loads(json.dumps({"url": url} | keys).replace("URL", url)))
        assert {each.status for each in responses(study)} == {"ok"}
    assert sorted(server.heard.values()) == sorted(SCRIPTS.values())


@pytest.mark.parametrize(("fault", "times"), [(429, 1), (500, 2), (404, 2)])
def test_only_a_message_that_was_refused_is_sent_again_in_the_same_session(tmp_path, hurry, fault, times):
    with serving(server := Sessions(lambda _, body: body.get("id"), [fault])) as url:
        assert {each.status for each in responses(scripted(tmp_path, url=url, **IN_BODY))} == {"ok"}
    assert sorted(server.heard.values()) == [SCRIPTS["b"], *[SCRIPTS["a"]] * times]


def test_another_request_url_or_version_makes_the_replies_suspect_and_another_limit_does_not(tmp_path):
    said = {"t": "Go on.", "release": "7"}
    with serving(lambda *_: (200, {}, json.dumps(said))) as url:

        def suspect(**keys):
            study = scripted(tmp_path, **{"url": url, "version_url": url, "version": "release"} | keys)
            (found,) = {each.suspect for each in responses(study)}
            return found

        assert suspect() is suspect(timeout_s=9) is None
        assert suspect(url=f"{url}/beta") == suspect(request={"q": "{{ prompt }}", "tone": "brisk"}) == EDITED
        said["release"] = "8"
        assert "version 7 of the product, which now reports 8" in suspect()


@pytest.mark.parametrize(
    "keys", [{"version_url": "http://127.0.0.1/v?token=abc"}, {"session_request": {"password": "abc"}}]
)
def test_a_secret_written_for_a_session_or_a_version_stops_an_export(tmp_path, keys):
    study = scripted(tmp_path, url="http://127.0.0.1/", request=["{{ messages }}"], reply="t", **keys)
    with pytest.raises(InputError, match=next(iter(keys))):
        _refuse_written_secrets(study)
