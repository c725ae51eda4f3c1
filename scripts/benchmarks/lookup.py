"""Times calls that each ask about 10,000 known addresses, chosen at random."""
import http.client
import json
import random
import statistics
import sys
import time

port, known = map(int, sys.argv[1:3])
route = sys.argv[3]
connection = http.client.HTTPConnection("127.0.0.1", port)


def measure(request, answered):
    times = []
    for _ in range(30):
        addresses = [f"user{random.randint(1, known)}@people.example" for _ in range(10_000)]
        body = json.dumps(request(addresses)).encode()
        start = time.perf_counter()
        connection.request("POST", "/v1/" + route, body, {"Authorization": "Bearer bench"})
        answer = connection.getresponse().read()
        times.append(1000 * (time.perf_counter() - start))
        assert [answered(item) for item in json.loads(answer)["items"]] == addresses
    print(f"{route}, 10,000 at once: first {times[0]:.0f} ms; of the last 20, "
          f"median {statistics.median(times[10:]):.0f} ms and longest {max(times[10:]):.0f} ms")


if route == "return-paths":
    measure(lambda all: {"items": [{"recipient": each} for each in all]}, lambda item: item["recipient"])
else:
    measure(lambda all: {"addresses": all}, lambda item: item["disabled"] and item["address"])
