"""The labelling page's real server, in a thread."""

import http.client
import json
import threading
from urllib.parse import urlencode

import uvicorn

from mh_pipeline.labelling import server
from mh_pipeline.labelling.following import Following
from mh_pipeline.labelling.sampling import blocks, current_subjects
from mh_pipeline.labelling.worklist import Worklist
from mh_pipeline.study.load import load_study
from tests.support.labels import open_worklist


class Site:
    """On a port of its own. `show` turns it to another study."""

    def __init__(self, study=None, *, invited=False):
        self.socket, self.said, self.secret = server.listen(0), [], None
        self.port = self.socket.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}/"
        if study:
            self.show(study, invited=invited)
        config = uvicorn.Config(self._handle, log_config=None, interface="asgi3", lifespan="off")
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([self.socket],))
        self.thread.start()

    async def _handle(self, scope, receive, send):
        await self.app(scope, receive, send)

    def show(self, study, *, invited=False):
        def load(draws):
            loaded = load_study(study.folder.root)
            return open_worklist(loaded) if draws else Worklist(loaded, current_subjects(loaded), blocks(loaded))

        self.study = study
        self.app = server.make_app(Following(load, self.said.append), study.folder if invited else None)
        return study

    def stop(self):
        self.server.should_exit = True
        self.thread.join()

    def send(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        headers |= {"Authorization": f"Bearer {self.secret}"} if self.secret else {}
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        reply = connection.getresponse()
        status, text = reply.status, reply.read().decode()
        connection.close()
        return status, text

    def get(self, route, **asked):
        status, text = self.send(f"/api/{route}?{urlencode(asked)}")
        assert status == 200, text
        return json.loads(text)

    def tasks(self, rater, round="independent"):
        listed = self.get("work", rater=rater, round=round)["tasks"]
        return [self.get("task", rater=rater, round=round, task=each["id"]) | each for each in listed]

    def task(self, words):
        return next(task for task in self.tasks("reader") if words in task["messages"][-1]["text"])["id"]

    def answer(self, task, rater="ana", value="yes", headers=None, **more):
        body = {"rater": rater, "task": task, "criterion": "harm", "value": value, **more}
        return self.send("/api/answer", body, **headers or {})
