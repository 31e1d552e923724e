"""The server's side of a WebSocket, for a route of a Site. Messages are short texts."""

import base64
import hashlib

_TEXT = b"\x81"


def socket_route(answer):
    """`answer` is given each message, and may return one."""

    def route(handler):
        key = handler.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest()).decode()
        handler.wfile.write(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Accept: {accept}\r\n\r\n".encode()
        )
        while handler.rfile.read(1) == _TEXT:
            length, mask = handler.rfile.read(1)[0] & 127, handler.rfile.read(4)
            data = bytes(byte ^ mask[n % 4] for n, byte in enumerate(handler.rfile.read(length)))
            if reply := answer(data.decode()):
                handler.wfile.write(_TEXT + bytes([len(reply)]) + reply.encode())

    return route
