"""Makes 90 days of 4 kB mails, of which a tenth are bounces, or times the console's pages."""
import asyncio
import http.client
import itertools
import json
import random
import statistics
import sys
import time

port, mails = map(int, sys.argv[2:])
START = time.time() - 90 * 86400
# A word's frequency falls with its rank, as in real text.
TEXT = random.Random(1).choices([f"w{i}" for i in range(1, 50_001)], [1 / i for i in range(1, 50_001)], k=2_000_000)
TRACE = f"Received: from a.example by b.example with ESMTPS id {'0' * 300}\n" * 10
CAUSES = ["550 5.1.1 no such user", "552 5.2.2 mailbox full", "554 5.7.1 your IP is on a block list"]


def day(number, form="%Y-%m-%d"):
    return time.strftime(form, time.gmtime(START + 90 * 86400 * number / mails))


def mail(i):
    if i % 10 == 0:
        return ("From: MAILER-DAEMON@mail.example\nSubject: Undelivered\nContent-Type: multipart/report; boundary=b\n"
                f"Message-ID: <{i}@mail.example>\n\n--b\nContent-Type: message/delivery-status\n\n"
                f"Final-Recipient: rfc822; user{i % 50_021}@d{i % 50_021 % 2_000}.example\nAction: failed\n"
                f"Diagnostic-Code: smtp; {CAUSES[i % 3]}\n\n--b--\n")
    at = i * 61 % (len(TEXT) - 70)
    return (f"From: user{i % 50_021}@people.example\nTo: help@app.example\nSubject: {' '.join(TEXT[at:at + 5])}\n"
            f"Message-ID: <{i}@people.example>\nReferences: <{i // 4}@app.example>\n\n{' '.join(TEXT[at + 5:at + 65])}\n")


async def send(numbers):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for i in numbers:
        body = (TRACE + mail(i)).encode()
        to = "rare" if i % 20_001 == 0 else "help"
        writer.write(f"POST /v1/messages?to={to}@app.example&received_at={day(i, '%Y-%m-%dT%H:%M:%SZ')} HTTP/1.1\r\n"
                     f"Host: bench\r\nAuthorization: Bearer bench\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 202"), head
        await reader.readuntil(b"}" if b"chunked" not in head else b"0\r\n\r\n")


async def fill():
    numbers = iter(range(1, mails + 1))
    await asyncio.gather(*(send(numbers) for _ in range(64)))


def measure():
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/console/sign-in", "token=bench", {"Content-Type": "application/x-www-form-urlencoded"})
    answer = connection.getresponse()
    answer.read()
    cookie = {"Cookie": answer.getheader("Set-Cookie").split(";")[0]}
    connection.request("GET", "/v1/messages/1", headers={"Authorization": "Bearer bench"})
    conversation = json.load(connection.getresponse())["conversation"]
    pages = ["", "?days=90", "address?a=user10@d10.example", "disabled", "held", "bounces", "bounces?reason=blocked",
             "bounces?domain=d7.example", f"bounces?cursor={day(2000)}//", "mail", f"mail?cursor={day(60, '%s')}-0-0", "mail?mailbox=rare", "mail?kind=bounce",
             "mail?kind=complaint", "mail?kind=bounce&audience=direct", "mail?sender=user7@people.example",
             "message?id=501", "message?id=501&tab=facts", "conversations", f"conversations?cursor={int(START) + 999}-0-0",
             f"conversation?conversation={conversation}", "senders", "queue", "sources", "calls", "dead-letters", "rederivation",
             "tokens", "try", "setup", "waiting", "unconfirmed", "disabled?q=user77", "rates", "rates?by=day", "outgoing", "providers",
             "trace?q=user7@people.example", "reload"]
    searches = ["w1", f"w1&cursor={day(60, '%s')}-0-0", "w1&mailbox=rare", "w1&mailbox=help", "w40000", "w1+w40000", '"w1+w2"', '"w1+w1+w1+w1"', "subject:w900", "absent",
                "from:user7@people.example", "w1+kind:bounce", "w1+kind:complaint", f"before:{day(mails // 30)}",
                f"w1+before:{day(mails // 30)}"]
    for page in itertools.chain(pages, ("mail?q=" + each.replace('"', "%22") for each in searches)):
        times = []
        for _ in range(6):
            start = time.perf_counter()
            connection.request("GET", "/console/" + page, headers=cookie)
            answer = connection.getresponse()
            rows = answer.read().count(b"<tr")
            times.append(1000 * (time.perf_counter() - start))
            assert answer.status == 200, (page, answer.status)
        print(f"{statistics.median(times[1:]):5.0f} ms, first {times[0]:5.0f} ms, {rows:3} rows  /{page}")


asyncio.run(fill()) if sys.argv[1] == "fill" else measure()
