"""Times small LMTP deliveries. The strain comes from another process, so that it shares no lock with the clock."""
import http.client
import multiprocessing
import socket
import statistics
import sys
import threading
import time
import uuid

lmtp_port, http_port, imap_port, pid = map(int, sys.argv[1:])


def connect(port):
    peer = socket.create_connection(("127.0.0.1", port))
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return peer


def ask(peer, text, end):
    peer.sendall(text.encode())
    tail = b""
    while end not in tail:
        piece = peer.recv(1 << 20)
        assert piece, tail
        tail = tail[-100:] + piece[-4000:]
    return tail


def imap():
    peer = connect(imap_port)
    ask(peer, "a LOGIN default bench\r\n", b"a OK")
    return peer


def latencies(name):
    peer, times = connect(lmtp_port), []
    ask(peer, "LHLO bench\r\n", b"250 ")
    for _ in range(2_000):
        start = time.perf_counter()
        ask(peer, "MAIL FROM:<a@example.test>\r\nRCPT TO:<timed@example.test>\r\nDATA\r\n", b"354 ")
        ask(peer, f"Subject: {uuid.uuid4()}\r\n\r\n{'x' * 4000}\r\n.\r\n", b"250 ")
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.005)
    worst = statistics.quantiles(times, n=100)[-1]
    print(f"{name}: median {statistics.median(times):.1f} ms, 99th percentile {worst:.1f} ms, longest {max(times):.0f} ms")
    return worst


def strain(ready, downloads):
    idle = [connect(port) for _ in range(3_000) for port in (lmtp_port, http_port)] + [imap() for _ in range(4_000)]
    for peer in idle[6_000:]:
        ask(peer, "b SELECT INBOX\r\nc IDLE\r\n", b"+ ")
    for peer in idle[1:6_000:2]:  # the idle time of an HTTP connection begins anew
        ask(peer, "GET /healthz HTTP/1.1\r\nHost: bench\r\n\r\n", b"ok")
    tricklers = [connect(lmtp_port) for _ in range(100)]
    for peer in tricklers:
        ask(peer, "LHLO bench\r\nMAIL FROM:<>\r\nRCPT TO:<a@example.test>\r\nDATA\r\n", b"354 ")

    def download():
        peer = imap()
        ask(peer, "b EXAMINE INBOX\r\n", b"b OK")
        while True:
            ask(peer, "c FETCH * BODY.PEEK[]\r\n", b"c OK")
            downloads.value += 1

    threading.Thread(target=download, daemon=True).start()
    api = http.client.HTTPConnection("127.0.0.1", http_port)
    while True:  # asking for a run that is under way starts no second one
        api.request("POST", "/v1/rederivations", '{"mailbox": "default"}', {"Authorization": "Bearer bench"})
        assert b"running" in api.getresponse().read()
        ready.set()
        for peer in tricklers:
            peer.send(b"x")
        time.sleep(0.1)


selects = []
for _ in range(5):
    reader = imap()
    begun = time.perf_counter()
    ask(reader, "b SELECT INBOX\r\n", b"b OK")
    selects.append(1000 * (time.perf_counter() - begun))
    ask(reader, "c MOVE 7 Archive\r\n", b"c OK")
print(f"SELECT: first {selects[0]:.0f} ms, then median {statistics.median(selects[1:]):.1f} ms")

latencies("warming up")
quiet = latencies("quiet")
is_ready, downloaded = multiprocessing.Event(), multiprocessing.Value("i")
other = multiprocessing.Process(target=strain, args=(is_ready, downloaded), daemon=True)
other.start()
assert is_ready.wait(300)
time.sleep(5)
print(f"{latencies('strained') / quiet:.1f} times the quiet one, with {downloaded.value} downloads of 50 MB meanwhile")
assert other.is_alive()
with open(f"/proc/{pid}/status") as status:
    print("peak resident memory:", next(int(line.split()[1]) for line in status if "VmHWM" in line) // 1024, "MB")
