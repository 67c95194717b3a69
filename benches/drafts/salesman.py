import math
import time

lot = 7


def draw():
    global lot
    lot = lot * 48271 % 2147483647
    return lot % 1000


cities = [(draw(), draw()) for _ in range(400)]


def distance(a, b):
    return math.sqrt((cities[a][0] - cities[b][0]) ** 2 + (cities[a][1] - cities[b][1]) ** 2)


tour = list(range(len(cities)))
started = time.time()
improved = True
while improved and time.time() - started < 600:
    improved = False
    for i in range(len(tour) - 1):
        for j in range(i + 2, len(tour)):
            after = tour[(j + 1) % len(tour)]
            gain = (
                distance(tour[i], tour[i + 1])
                + distance(tour[j], after)
                - distance(tour[i], tour[j])
                - distance(tour[i + 1], after)
            )
            if gain > 1e-9:
                tour = tour[: i + 1] + tour[j:i:-1] + tour[j + 1 :]
                improved = True
    length = 0.0
    for i in range(len(tour)):
        length += distance(tour[i], tour[(i + 1) % len(tour)])
    print(f"length {length:.2f}")
