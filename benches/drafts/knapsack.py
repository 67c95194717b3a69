ITEMS = [(i * i * 7 % 97 + 3, i * 31 % 83 + 1) for i in range(1, 91)]
MEMO = {}


def best(i, room):
    if i == len(ITEMS):
        return 0
    if (i, room) in MEMO:
        return MEMO[i, room]
    weight, worth = ITEMS[i]
    value = best(i + 1, room)
    if weight <= room:
        value = max(value, worth + best(i + 1, room - weight))
    MEMO[i, room] = value
    return value


for room in range(500, 12000, 500):
    print(f"room {room}: value {best(0, room)}, {len(MEMO)} states")
