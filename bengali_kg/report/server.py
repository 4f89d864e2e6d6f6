"""Serving the report beside the UI."""

import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

REPORT_URL = "BENGALI_KG_REPORT_URL"  # the variable that tells the UI's code location where it is served


def serve_report(path: Path, host: str) -> str:
    """Serve this one file on a free port for as long as the process lives, and return its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != f"/{path.name}" or not path.exists():
                return self.send_error(HTTPStatus.NOT_FOUND, "Materialise the asset report first")
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(path.read_bytes())
            return None

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer((host, 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://{host}:{server.server_port}/{path.name}"
