"""A host of releases on loopback."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Host(ThreadingHTTPServer):
    """Serves `body` behind a redirect, as the real host does. Each of `faults` spoils one answer."""

    def __init__(self, body):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.body, self.faults, self.answers, self.validator = body, [], [], "ETag"
        self.url = f"http://127.0.0.1:{self.server_port}/iwn_data.tar.gz?dl=1"
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, tag = self.server, f'"{hash(self.server.body)}"'
        if self.path != "/file":
            return self.answer(302, {"Location": "/file"})
        whole = {host.validator: tag, "Content-Length": len(host.body)}
        match host.faults.pop(0) if host.faults else None:
            case int(status):
                self.answer(status, {"Retry-After": 3600} if status == 429 else {})
            case "silence":
                time.sleep(0.5)
            case "cut off":
                self.answer(200, whole, host.body[:-100])
            case "cut off, of no stated length":
                self.answer(200, {host.validator: tag}, host.body[:-4])
            case "page":
                self.answer(200, {"Content-Type": "text/html"}, b"<html>Sign in</html>")
            case "huge":
                self.answer(200, {"Content-Length": 10**12}, host.body)
            case "loop":
                self.answer(302, {"Location": "/file"})
            case _ if tag in (self.headers["If-None-Match"], self.headers["If-Modified-Since"]):
                self.answer(304, {})
            case _:
                self.answer(200, whole, host.body)
        return None

    def answer(self, status, headers, body=b""):
        self.server.answers.append(status)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
