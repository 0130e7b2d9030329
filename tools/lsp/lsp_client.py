"""A small client of `miser lsp`, for its tests, its fuzzer and its benchmark."""
import json
import queue
import subprocess
import threading
from pathlib import Path
from typing import Any, Callable

Message = dict[str, Any]
PATIENCE_S = 300
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 2 ** 31 - 1, "character": 0}}
CAPABILITIES = {"textDocument": {"hover": {"contentFormat": ["markdown"]},
                                 "documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def framed(content: bytes | Message) -> bytes:
    if not isinstance(content, bytes):
        content = json.dumps({"jsonrpc": "2.0", **content}, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


def position(text: str, offset: int) -> dict[str, int]:
    lines = text[:offset].replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Client:
    def __init__(self, miser: Path, *flags: str, environment: dict[str, str] | None = None) -> None:
        self.process = subprocess.Popen([miser, "lsp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        env=environment)
        self.arrivals: queue.Queue[Message | None] = queue.Queue()
        self.received: list[Message] = []
        self.diagnostics: dict[str, list[Message]] = {}  # The latest, by URI.
        self.count = 0  # Of requests and of versions.
        threading.Thread(target=self.read, daemon=True).start()

    def read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self.arrivals.put(json.loads(stream.read(int(header.removeprefix(b"Content-Length: ")))))
        self.arrivals.put(None)

    def send(self, *messages: bytes | Message) -> None:
        """All in one write. Bytes go as they are."""
        assert self.process.stdin
        self.process.stdin.write(b"".join(each if isinstance(each, bytes) else framed(each) for each in messages))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Message], object]) -> Message:
        while message := self.arrivals.get(timeout=PATIENCE_S):
            self.received.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            if is_wanted(message):
                return message
        raise EOFError("the server has ended")

    def response(self, identifier: object) -> Message:
        return self.wait_for(lambda message: "method" not in message and message["id"] == identifier)

    def notify(self, method: str, params: object) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: object = None) -> Message:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        return self.response(self.count)

    def initialize(self, folder: Path | None, capabilities: object = CAPABILITIES) -> Message:
        response = self.request("initialize", {"processId": None, "rootUri": folder and folder.as_uri(),
                                               "capabilities": capabilities})
        self.notify("initialized", {})
        return response

    def checked(self, uri: str, version: int) -> list[Message]:
        """The first diagnostics of this version."""
        return self.wait_for(lambda message: message.get("params", {}).get("uri") == uri
                             and message["params"].get("version") == version)["params"]["diagnostics"]

    def open(self, uri: str, text: str) -> list[Message]:
        self.count += 1
        self.notify("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": "ocaml", "version": self.count, "text": text}})
        return self.checked(uri, self.count)

    def change(self, uri: str, text: str, **more: object) -> Message:
        self.count += 1
        return {"method": "textDocument/didChange", "params": {"textDocument": {"uri": uri, "version": self.count},
                                                               "contentChanges": [{"text": text, **more}]}}

    def edit(self, uri: str, text: str, **more: object) -> list[Message]:
        self.send(self.change(uri, text, **more))
        return self.checked(uri, self.count)

    def ask(self, method: str, uri: str, **params: Any) -> Any:
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": uri}, **params})["result"]

    def hints(self, uri: str) -> list[Message]:
        """It waits for the check of the whole program."""
        return self.ask("inlayHint", uri, range=EVERYWHERE)

    def close(self) -> int:
        """Ends the server as an editor does, and gives its exit status."""
        assert self.process.stdin
        with self.process.stdin:
            if self.process.poll() is None:
                self.request("shutdown")
                self.notify("exit", None)
        return self.process.wait(PATIENCE_S)
