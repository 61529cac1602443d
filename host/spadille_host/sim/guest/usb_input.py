# type: ignore
"""`sys.stdin` as on the chip, where Ctrl-C interrupts a read and discards the bytes before it."""

import host_connection

_STDIN_DESCRIPTOR = 0
_MSG_PEEK = 2  # on Linux and macOS
_MAX_PEEK_BYTES = 1024
_recv = host_connection.libc.func("l", "recv", "ipLi")


class BinaryInput:
    def readinto(self, buffer: bytearray) -> int:
        buffer[:] = self.read(len(buffer))
        return len(buffer)

    def read(self, byte_count: int) -> bytes:
        data = b""
        while len(data) < byte_count:
            chunk = bytearray(min(byte_count - len(data), _MAX_PEEK_BYTES))
            available_bytes = _recv(_STDIN_DESCRIPTOR, chunk, len(chunk), _MSG_PEEK)
            if available_bytes <= 0:
                host_connection.exit_process(0)  # the host has closed the socket
            ctrl_c_index = chunk.find(b"\x03", 0, available_bytes)
            if ctrl_c_index >= 0 and host_connection.interrupt_char == host_connection.CTRL_C:
                _recv(_STDIN_DESCRIPTOR, chunk, ctrl_c_index + 1, 0)
                raise KeyboardInterrupt
            data += chunk[: _recv(_STDIN_DESCRIPTOR, chunk, available_bytes, 0)]
        return data


class TextInput:
    buffer = BinaryInput()

    def read(self, byte_count: int) -> str:
        return self.buffer.read(byte_count).decode()
