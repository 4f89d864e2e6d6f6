import socket
import subprocess

import httpx
import pytest

from tests.helpers import COMMAND, wait_for


class Bench:
    """`bengali-kg review serve`, in a process of its own."""

    def __init__(self, warehouse, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [*COMMAND, "review", "serve", f"--port={self.port}", f"--warehouse={warehouse}", *options]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command)
        wait_for(self._listens, self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def post(self, name, by="a", headers=(), **body):
        headers = {"X-Reviewer": by, **dict(headers)}
        return httpx.post(f"{self.url}/api/{name}", json=body, headers=headers, trust_env=False, timeout=120)

    def call(self, name, by="a", **body):
        answer = self.post(name, by, **body)
        assert answer.is_success, answer.text
        return answer.json()

    def next(self, queue, by="a", **filters):
        return self.call("next", by, choice={"name": queue, **filters})["item"]

    def judge(self, item, verdict, queue, by="a", **more):
        return self.call("judge", by, cells=item["cells"] | {"verdict": verdict}, choice={"name": queue}, **more)

    def _listens(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))


@pytest.fixture
def serve():
    started = []
    yield lambda *arguments: started.append(Bench(*arguments)) or started[-1]
    for bench in started:
        bench.kill()


@pytest.fixture
def bench(serve, complete):
    return serve(complete)
