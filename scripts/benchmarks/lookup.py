"""Times calls that each ask about 10,000 addresses, chosen at random. Each service, given as NAME=PORT, gets the same calls in turn."""
import http.client
import json
import random
import statistics
import sys
import time

case, known = sys.argv[1], int(sys.argv[2])
services = {name: http.client.HTTPConnection("127.0.0.1", int(port)) for name, port in (each.split("=") for each in sys.argv[3:])}


def measure(route, first, request, answered):
    times = {name: [] for name in services}
    for _ in range(30):
        addresses = [f"user{first + random.randrange(known)}@people.example" for _ in range(10_000)]
        body = json.dumps(request(addresses)).encode()
        for name, connection in services.items():
            start = time.perf_counter()
            connection.request("POST", "/v1/" + route, body, {"Authorization": "Bearer bench"})
            answer = connection.getresponse().read()
            times[name].append(1000 * (time.perf_counter() - start))
            assert [answered(item) for item in json.loads(answer)["items"]] == addresses
    for name, took in times.items():
        print(f"{name}: {case}, 10,000 at once: first {took[0]:.0f} ms; of the last 20, "
              f"median {statistics.median(took[10:]):.0f} ms and longest {max(took[10:]):.0f} ms")


if case == "look-up":
    measure("addresses/lookup", 1, lambda all: {"addresses": all}, lambda item: item["disabled"] and item["address"])
else:
    first = 1 if case == "paths-for-disabled" else known + 1
    measure("return-paths", first, lambda all: {"items": [{"recipient": each} for each in all]}, lambda item: item["recipient"])
