"""Calls the server as the page's script does."""

import json
import time
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit


class Client:
    def __init__(self, url):
        self.address, self.key = urlsplit(url).netloc, ""

    def send(self, path, body=None, method=None):
        """The status and the body of the answer."""
        data = json.dumps(body) if isinstance(body, dict) else body
        connection = HTTPConnection(self.address)
        method = method or ("GET" if body is None else "POST")
        connection.request(method, f"/page/{path}", data, {"X-Corpus": self.key})
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def ask(self, path, body=None):
        status, answer = self.send(path, body)
        assert status == 200, answer
        return json.loads(answer)

    def put(self, name, data):
        return self.send(f"corpus/file?{urlencode({'name': name})}", data, "PUT")

    def add(self, files):
        """`files` is a folder, or has the bytes of each name."""
        if not isinstance(files, dict):
            paths = (path for path in files.rglob("*") if path.is_file())
            files = {path.relative_to(files.parent).as_posix(): path.read_bytes() for path in paths}
        self.key = self.ask("corpus", {})["key"]
        for name, data in files.items():
            assert self.put(name, data)[0] == 200
        return self

    def parse(self, **options):
        progress = self.ask("corpus/parse", options)
        while progress["stage"] == "parsing":
            time.sleep(0.02)
            progress = self.ask("corpus")
        return progress

    def table(self, name, **query):
        status, table = self.send("corpus/table", {"table": name, "format": "csv", **query})
        assert status == 200, table
        return table.decode()
