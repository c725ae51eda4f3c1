"""The measurements of `scripts/bench growth`. Arguments: the HTTP port, the IMAP port, the server's pid, and any jobs' names."""
import http.client
import imaplib
import json
import os
import sys
import time
import uuid

http_port, imap_port, pid = map(int, sys.argv[1:4])
service = http.client.HTTPConnection("127.0.0.1", http_port)


def call(method, path, body=None):
    service.request(method, "/v1" + path, body, {"Authorization": "Bearer bench"})
    answer = service.getresponse()
    result = json.load(answer)
    if answer.status >= 300:
        sys.exit(f"{method} {path}: {result}")
    return result


def expect(found, wanted):
    if found != wanted:
        sys.exit(f"expected {wanted}, and found {found}")


def settle():
    while not (status := call("GET", "/status"))["idle"] or status["search_backlog"]:
        time.sleep(0.1)


def post(mail, query="to=help@example.test"):
    call("POST", "/messages?" + query, mail.replace("\n", "\r\n"))


def letter(sender, fields=""):
    return f"From: {sender}\nTo: help@example.test\nSubject: Hello\n{fields}\n{uuid.uuid4()}\n"


def report(addresses, outcome="Action: failed\nStatus: 5.1.1"):
    failures = "".join(f"\nFinal-Recipient: rfc822; {each}\n{outcome}\n" for each in addresses)
    return (f"From: MAILER-DAEMON@example.test\nMessage-ID: <{uuid.uuid4()}@example.test>\n"
            "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
            f"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.test\n{failures}\n--b--\n")


def someone():
    return f"{uuid.uuid4().hex}@people.test"


def erase(address, mails):
    expect(call("POST", f"/addresses/{address}/erase", "{}")["messages"], mails)


# Each job prepares its mail, and then yields the steps that are measured.

def conversation(size):
    people = someone(), someone()
    for i in range(size):
        post(letter(people[i % 2], f"Message-ID: <{i + 1}.{people[0]}>\nIn-Reply-To: <{i}.{people[0]}>\n"))
    yield "erase half of a conversation", lambda: erase(people[0], size // 2)


def dead_letters(size):
    sender = someone()
    for _ in range(size):
        post(letter(sender), "to=failing@example.test")

    def retry():
        expect(call("POST", "/jobs/retry", '{"queue": "away", "state": "dead"}')["jobs"], size)
        while call("GET", "/status")["subscribers"][0]["dead"] < size:
            time.sleep(0.1)

    yield "list dead letters", lambda: expect(len(call("GET", "/jobs?state=dead&limit=1000")["items"]), size)
    yield "retry dead letters, which fail again", retry
    yield "erase the mail of dead letters", lambda: erase(sender, size)
    call("POST", "/jobs/drop", '{"queue": "away", "state": "dead"}')


def bounces(size):
    address = someone()
    mails = [report([address]) for _ in range(size)]
    for mail in mails:
        post(mail, "mailbox=help&imported=true")
    yield "an address's bounces, live after their import", lambda: [post(mail) for mail in mails]
    yield "export an address's bounces", lambda: expect(len(call("GET", f"/addresses/{address}/export")["messages"]), size)
    yield "erase an address's bounces", lambda: erase(address, size)


def recipients(size):
    mail = report([someone() for _ in range(size)])
    post(mail, "mailbox=help&imported=true")
    yield "a live report after its import", lambda: post(mail)


def large_reports(size):
    addresses = [someone() for _ in range(10_000)]

    def take():
        for _ in range(size):
            post(report(addresses, "Action: delivered\nStatus: 2.0.0\nDiagnostic-Code: smtp; 250 " + "It was delivered. " * 10))

    yield "take and index large reports", take
    yield "list large reports", lambda: call("GET", "/messages?limit=100")
    yield "erase large reports", lambda: erase(addresses[-1], size)


def imap(size):
    for _ in range(size):
        post(letter(someone()), "to=other@example.test")
    client = imaplib.IMAP4("127.0.0.1", imap_port)
    client.login("default", "bench")

    def in_folder(folder, *commands):
        expect(int(client.select(folder)[1][0]), size)
        for command in commands:
            expect(client.uid(*command)[0], "OK")

    yield "IMAP MOVE", lambda: in_folder("INBOX", ("MOVE", "1:*", "Trash"))
    yield "IMAP EXPUNGE", lambda: in_folder("Trash", ("STORE", "1:*", "+FLAGS.SILENT", "(\\Deleted)"), ("EXPUNGE", "1:*"))
    client.logout()


def processor_seconds():
    with open(f"/proc/{pid}/stat") as stat:
        fields = stat.read().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(job, size):
    seconds = {}
    for name, step in job(size):
        settle()
        start = processor_seconds()
        step()
        settle()
        seconds[name] = processor_seconds() - start
    return seconds


for job, size in (conversation, 1000), (dead_letters, 500), (bounces, 2000), (recipients, 10_000), (large_reports, 30), (imap, 1000):
    if job.__name__ in sys.argv[4:] or not sys.argv[4:]:
        measure(job, size // 10)  # warms the JVM up
        small, large = measure(job, size // 10), measure(job, size)
        for name in small:
            print(f"{name}: {small[name]:.2f} s for {size // 10}, {large[name]:.2f} s for {size}", flush=True)
