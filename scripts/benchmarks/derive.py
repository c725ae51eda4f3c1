"""The measurements of `scripts/bench derive` at one size. Arguments: the HTTP port, and the number of senders."""
import http.client
import json
import statistics
import sys
import time

service = http.client.HTTPConnection("127.0.0.1", int(sys.argv[1]))
senders = int(sys.argv[2])


def call(method, path, body=None):
    service.request(method, "/v1" + path, body, {"Authorization": "Bearer bench"})
    answer = service.getresponse()
    result = json.load(answer)
    if answer.status >= 300:
        sys.exit(f"{method} {path}: {result}")
    return result


def seconds(action, settled=lambda result: True):
    start = time.perf_counter()
    result = action()
    while not settled(result):
        time.sleep(0.005)
    return time.perf_counter() - start, result


def mark(number):
    sender = f"sender{number}@example.test"
    took, _ = seconds(
        lambda: call("PUT", f"/senders/{sender}", '{"bulk": true}'),
        lambda _: call("GET", f"/messages?sender={sender}&limit=1")["items"][0]["audience"] == "bulk")
    if len(call("GET", f"/messages?sender={sender}&audience=bulk&limit=1000")["items"]) != 1000:
        sys.exit(f"not all mail of {sender} is bulk")
    return took


def new_mail():
    return seconds(
        lambda: call("POST", "/messages?to=help@example.test", f"Subject: {time.time_ns()}\r\n\r\n"),
        lambda mail: call("GET", f"/messages/{mail['id']}/explain")["facts"])[0]


marks = [mark(senders - number) for number in range(1, 6)]
print(f"  marking a sender of 1,000 mails: median {statistics.median(marks):.2f} s, longest {max(marks):.2f} s")

start = time.perf_counter()
answered, run = seconds(lambda: call("POST", "/rederivations", "{}"))
waits = []
while run["state"] == "running":
    waits.append(new_mail())
    time.sleep(0.25)
    run = call("GET", f"/rederivations/{run['id']}")
rate = run["processed"] / (time.perf_counter() - start)
print(f"  re-derivation: answered in {answered * 1000:.0f} ms, read {run['processed']} mails at {rate:.0f}/s")
print(f"  new mail meanwhile: processed in a median of {statistics.median(waits):.3f} s, longest {max(waits):.3f} s")
