lot = 11


def below(n):
    global lot
    lot = lot * 48271 % 2147483647
    return lot % n


def attacks(queens):
    total = 0
    for i in range(len(queens)):
        for j in range(i + 1, len(queens)):
            if queens[i] == queens[j] or abs(queens[i] - queens[j]) == j - i:
                total += 1
    return total


n = 12
population = [[below(n) for _ in range(n)] for _ in range(200)]
for generation in range(500):
    ranked = sorted(population, key=attacks)
    if generation % 100 == 0:
        print(f"generation {generation}: {attacks(ranked[0])} attacks, {ranked[0]}")
    population = ranked[:10]
    while len(population) < 200:
        mother = ranked[below(60)]
        father = ranked[below(60)]
        cut = below(n)
        child = mother[:cut] + father[cut:]
        if below(10) < 8:
            at = below(n)
            child[at] = below(n)
        population.append(child)
