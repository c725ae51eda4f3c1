"""The steps of `scripts/bench import`. The first argument names one, and the others go to it."""
import datetime
import http.server
import imaplib
import json
import pathlib
import queue
import smtplib
import statistics
import subprocess
import sys
import threading
import time
import urllib.request


def status(port):
    request = urllib.request.Request(f"http://127.0.0.1:{port}/v1/status", headers={"Authorization": "Bearer bench"})
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)


def wait_for(port, condition):
    while not condition(now := status(port)):
        time.sleep(0.1)
    return now


def fill(maildir, count):
    for name in ("new", "cur", "tmp"):
        pathlib.Path(maildir, name).mkdir(parents=True)
    for i in range(int(count)):
        header = (f"Delivered-To: help@example.test\nFrom: user{i % 500}@example.test\nTo: help@example.test\n"
                  f"Subject: mail {i}\nMessage-ID: <{i}@example.test>\n\n")
        pathlib.Path(maildir, "new", f"{1700000000 + i}.bench").write_text(header + ("some words " * 7 + "\n") * 51)


def index(port, user):
    with imaplib.IMAP4("127.0.0.1", int(port)) as imap:
        imap.login(user, "any")
        imap.select()
        imap.fetch("1:*", "(RFC822.SIZE INTERNALDATE)")


def fetch(port, count):
    """Prints two rates, both counted from the start of the first cycle."""
    source = wait_for(port, lambda now: now["sources"][0]["last_cycle_at"])["sources"][0]
    if source["cycles"] != 1:
        sys.exit("the first cycle was over before it could be timed")
    start = datetime.datetime.fromisoformat(source["last_cycle_at"][:23] + "+00:00").timestamp()
    wait_for(port, lambda now: now["messages"] == int(count))
    stored = time.time() - start
    wait_for(port, lambda now: now["idle"] and now["sources"][0]["unfinished"] == 0)
    print(round(int(count) / stored), round(int(count) / (time.time() - start)))


def urgent(port, lmtp_port, hook_port, count):
    arrivals = queue.Queue()

    class Webhook(http.server.BaseHTTPRequestHandler):
        """Answers for red mail at once, and for other mail never."""

        def do_POST(self):
            if json.loads(self.rfile.read(int(self.headers["Content-Length"])))["data"]["level"] != "red":
                threading.Event().wait()
            arrivals.put(time.perf_counter())
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    def seconds_to_webhook():
        time.sleep(0.3)
        start = time.perf_counter()
        with smtplib.LMTP("127.0.0.1", int(lmtp_port), "bench") as lmtp:
            lmtp.sendmail("boss@example.test", "help@example.test", f"Subject: urgent {start}\r\n\r\n")
        return arrivals.get(timeout=60) - start

    def during(label, mails, size):
        load = subprocess.Popen(["smtp-source", "-L", "-d", "-s", "10", "-m", str(mails), "-l", str(size),
                                 "-t", "help@example.test", f"127.0.0.1:{lmtp_port}"])
        waits = [seconds_to_webhook()]
        while load.poll() is None or not status(port)["idle"]:
            waits.append(seconds_to_webhook())
        report(label, waits)

    def report(label, waits):
        print(f"red mail to its webhook, {label}: median {statistics.median(waits):.2f} s, "
              f"longest {max(waits):.2f} s, of {len(waits)}")

    server = http.server.ThreadingHTTPServer(("127.0.0.1", int(hook_port)), Webhook)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    report("the first after the start", [seconds_to_webhook()])
    during(f"while {count} green mails pour in", count, 4096)
    wait_for(port, lambda now: all(each["pending"] >= int(count) for each in now["subscribers"]))
    report(f"behind {count} waiting mails", [seconds_to_webhook() for _ in range(20)])
    during("behind those, while 50 mails of 10 MB pour in", 50, 10_000_000)


globals()[sys.argv[1]](*sys.argv[2:])
