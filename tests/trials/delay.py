"""A loopback TCP proxy that makes a server seem far away."""

import asyncio
import threading


def far_away(address: str, round_trip: float) -> str:
    """Returns an address that leads to `address`. Connecting takes a round trip too."""
    host, port = address.rsplit(":", 1)
    loop = asyncio.new_event_loop()

    async def forward(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        try:
            while data := await source.read(1 << 20):
                loop.call_later(round_trip / 2, sink.write, data)
        except ConnectionError:
            pass
        loop.call_later(round_trip / 2, sink.close)

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(round_trip)
        far_reader, far_writer = await asyncio.open_connection(host, port)
        await asyncio.gather(forward(reader, far_writer), forward(far_reader, writer))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(serve, "127.0.0.1"), loop).result()
    return f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
