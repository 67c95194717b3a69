from collections import deque

LETTERS = "abcdefghijkl"


def neighbours(word, words):
    found = []
    for i in range(len(word)):
        for c in LETTERS:
            other = word[:i] + c + word[i + 1 :]
            if other != word and other in words:
                found.append(other)
    return found


def ladder(start, goal, words):
    frontier = deque([[start]])
    seen = {start}
    while frontier:
        path = frontier.popleft()
        if path[-1] == goal:
            return path
        for word in neighbours(path[-1], words):
            if word not in seen:
                seen.add(word)
                frontier.append(path + [word])
    return []


lot = 3
every = []
for _ in range(20000):
    word = ""
    for _ in range(5):
        lot = lot * 48271 % 2147483647
        word += LETTERS[lot % 12]
    every.append(word)
words = set(every)
for n in range(6):
    print(" -> ".join(ladder(every[2 * n], every[2 * n + 1], words)))
